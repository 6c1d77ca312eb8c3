"""Text."""

from groundrules.functions.limits import check_length


def lower(text: str) -> str:
    return text.lower()


def upper(text: str) -> str:
    return text.upper()


def strip(text: str) -> str:
    return text.strip()


def starts_with(text: str, start: str) -> bool:
    return text.startswith(start)


def ends_with(text: str, end: str) -> bool:
    return text.endswith(end)


def split(text: str, separator: str | None = None) -> list[str]:
    """The parts between separators, or the words if none is given."""
    return text.split(separator)


def join(parts: list[str], separator: str = ", ") -> str:
    check_length(sum(map(len, parts)) + len(separator) * len(parts))
    return separator.join(parts)


def replace(text: str, old: str, new: str) -> str:
    check_length(text.count(old) * len(new))
    return text.replace(old, new)
