"""Where the built-in rules, schemas and templates are: in the package once installed, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
BUILT_IN_ROOT = _PACKAGE / "built_in" if (_PACKAGE / "built_in").is_dir() else _PACKAGE.parent.parent
