"""Tables whose columns have types. Each module but `samples` imports Polars, which the extra `tables` brings."""

from importlib.util import find_spec

INSTALL = "run `pip install 'groundrules[tables]'`"


def has_polars() -> bool:
    return find_spec("polars") is not None


def require_polars() -> None:
    if not has_polars():
        raise ImportError(f"`over` needs the extra `tables`; {INSTALL}")
