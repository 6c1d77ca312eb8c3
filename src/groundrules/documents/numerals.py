"""The numerals of lists and of pages."""

LARGEST_LETTERED = 3999

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


def roman(number: int) -> str:
    text = ""
    for numeral, value in _ROMAN.items():
        times, number = divmod(number, value)
        text += numeral * times
    return text
