"""How terms and quotes are matched. `terms.py` and `quotes.py` offer it to packs."""
