"""The report of `groundrules evidence balance`, as text."""

from collections.abc import Iterator

from groundrules.cli.output.blocks import Line, Styled
from groundrules.packs.evidence import BalanceRow

_FIGURES = {
    "culprit_has_hard": ("culprit has >= 1 HARD", ".0%"),
    "culprit_most_caught": ("culprit most caught by HARD", ".0%"),
    "innocent_has_hard": ("an innocent has a HARD", ".0%"),
    "culprit_hard": ("avg HARD, culprit", ".2f"),
    "max_innocent_hard": ("avg HARD, max innocent", ".2f"),
    "soft_tensions": ("avg SOFT_TENSION per case", ".1f"),
    "culprit_accused": ("culprit accused", ".0%"),
    "solved": ("solved", ".0%"),
}


def balance_table(rows: list[BalanceRow]) -> Iterator[Line]:
    if not rows:
        yield "no cases to measure"
        return
    indent = 2 + max(len(label) for label, _ in _FIGURES.values())
    for stage in ("before", "after"):
        columns = [row for row in rows if row.stage == stage]
        heads = ["no tier" if row.tier is None else f"tier {row.tier}" for row in columns]
        lines = {f"{stage.capitalize()} injection": heads, "  cases": [f"{row.cases:,}" for row in columns]}
        for figure, (label, style) in _FIGURES.items():
            lines[f"  {label}"] = [_figure(getattr(row, figure), style) for row in columns]
        width = 3 + max(len(cell) for cells in lines.values() for cell in cells)
        head, *body = (label.ljust(indent) + "".join(cell.rjust(width) for cell in lines[label]) for label in lines)
        if stage == "after":
            yield ""
        yield Styled(head, "bold")
        yield from body


def _figure(value: float, style: str) -> str:
    """A share is never rounded to none or to all."""
    shown = format(value, style)
    return {"0%": "<1%", "100%": ">99%"}.get(shown, shown) if 0 < value < 1 else shown
