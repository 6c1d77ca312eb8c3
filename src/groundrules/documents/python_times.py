"""Python's times as text. RFC 3339 cannot write them all: it has no naive time, and no duration below zero."""

from datetime import timedelta


class StandIn(str):
    """The text of such a time. A validator is shown `valid` in its place, and rules read the text itself."""

    __slots__ = ("valid",)
    valid: str

    def __new__(cls, text: str, valid: str) -> "StandIn":
        self = super().__new__(cls, text)
        self.valid = valid
        return self

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return StandIn, (str(self), self.valid)


def duration_text(length: timedelta) -> str:
    """In days and less. pydantic writes 365 days as a year, which is another length."""
    size = abs(length)
    hours, minutes, seconds = size.seconds // 3600, size.seconds // 60 % 60, size.seconds % 60
    clock = f"{hours}H" if hours else ""
    # RFC 3339 lets no unit be skipped between two others.
    if minutes or (hours and (seconds or size.microseconds)):
        clock += f"{minutes}M"
    if seconds or size.microseconds or not size:
        clock += f"{seconds}.{size.microseconds:06}".rstrip("0").rstrip(".") + "S"
    sign = "-" if length < timedelta(0) else ""
    days = f"{size.days}D" if size.days else ""
    return f"{sign}P{days}T{clock}" if clock else f"{sign}P{days}"


def stand_in_for(length: timedelta) -> StandIn:
    return StandIn(duration_text(length), duration_text(timedelta(seconds=abs(length) // timedelta(seconds=1))))
