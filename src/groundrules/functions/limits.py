"""The bound that stops a pack from doubling a value until memory runs out."""

MAX_LENGTH = 1 << 26


class TooLong(ValueError):
    pass


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise TooLong(f"a value would grow past the limit of {MAX_LENGTH:,} characters or items")
