"""The back end that turns the Program into one Polars query over a table.

It gives no verdict and no finding. It picks out the rows that the Python back end has to see, and any row that it is in
doubt about is among them.
"""

MOST_RULES = 100
"""Of a decision. Each rule is a pass over the columns, while Python finds one among many through an index."""
