"""Looking up a key that depends on the input."""

from typing import Any

from groundrules.analysis.solver.logic import any_of, no
from groundrules.analysis.solver.values import ABSENT, Text, Value, as_object, choice, known
from groundrules.analysis.solver.world import World


def under(world: World, owner: Any, key: Any) -> Value:
    """The field with a key, which may be absent."""
    owner = as_object(owner)
    if not isinstance(key, Text):
        return owner[key] if isinstance(key, str) else known(ABSENT)
    options = [(key.term == world.term(name), owner[name]) for name in owner.names]
    if owner.make and key not in owner.looked_up:
        # Two such keys may turn out to be one, and nothing ties their fields together.
        world.is_exact = False
        owner.looked_up[key] = owner.make(None)
    return choice([*options, (no(any_of(guard for guard, _ in options)), owner.looked_up.get(key) or known(ABSENT))])
