"""Numbers that Polars and the strict readers read alike, as regular expressions."""

WHOLE = "(?:0|[1-9][0-9]{0,14})"

INTEGER = "(?:0|-?[1-9][0-9]{0,17})"
"""It fits in 64 bits."""


def short_decimal(point: str = r"\.", *, but_thousands: bool = False) -> str:
    """At most 15 digits, so that a float stands for it. `but_thousands` leaves out the likes of `1.500`."""
    forms = [WHOLE, f"0{point}[0-9]{{1,15}}"]
    for digits in range(1, 15):
        decimals = f"[0-9]{{1,{15 - digits}}}"
        if but_thousands and digits <= 3:
            decimals = f"(?:[0-9]{{1,2}}|[0-9]{{4,{15 - digits}}})"
        forms.append(f"[1-9][0-9]{{{digits - 1}}}{point}{decimals}")
    return f"-?(?:{'|'.join(forms)})"


def grouped_decimal(group: str, point: str) -> str:
    """The likes of `1,234.50`, with at most 15 digits. Having both marks, it is not ambiguous."""
    return f"-?[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}}){{1,3}}{point}[0-9]{{1,3}}"


SHORT_DECIMAL = short_decimal()
LONG_DECIMAL = rf"-?(?:{WHOLE}\.[0-9]{{4,30}}|[0-9](?:\.[0-9]{{1,20}})?[eE][-+]?[0-9]{{1,2}})"
"""As programs print floats. A float is only near it."""
