"""A shop's tools. They only note what they were asked to do."""

INSTRUCTIONS = "You answer the customers of a shop."
PAID = {"A1": 160}
DONE: list[str] = []


def look_up_order(order: str) -> str:
    """Find what was paid for an order."""
    return f"Order {order}: {PAID[order]} paid." if order in PAID else "There is no such order."


def refund(order: str, amount: float) -> str:
    """Pay back part or all of an order."""
    DONE.append(f"refunded {amount:g} of {order}")
    return "It is refunded."


def send_email(to: str, text: str) -> str:
    """Send an e-mail."""
    DONE.append(f"wrote to {to}")
    return "It is sent."


TOOLS = [look_up_order, refund, send_email]
