"""How near two names are."""


def is_within(a: str, b: str, edits: int) -> bool:
    """Whether so many letters added, dropped, changed or swapped with a neighbour can turn `a` into `b`."""
    if abs(len(a) - len(b)) > edits:
        return False
    same = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    if a == b or not edits:
        return a == b
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return any(is_within(*rest, edits - 1) for rest in rests)
