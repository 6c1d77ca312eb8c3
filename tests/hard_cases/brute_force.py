"""Seeded records whose meaning is known, and the layers that going through every full path gives for them."""

import random
from itertools import permutations, product

from hard_cases.samples import PACK

NAMES = ["Quist, John A.", "B. Young", "PVT OKAFOR", "Ray, C.E.", "2nd Lt Nakamura"]


def ordinal(designator):
    if not designator.isdecimal():
        return designator
    ending = "th" if designator[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(designator[-1], "th")
    return designator + ending


def levels_of(component):
    return {level: list(map(str, designators)) for level, designators in component["levels"].items()}


def draw(rng, path, terms):
    """A record, the `(level or None, designator)` pairs that it gives, whether they are in order, and its term."""
    said = [item for item in path.items() if rng.random() < 0.5]
    term = rng.choice(terms) if terms and rng.random() < 0.15 else None
    style = rng.choice(["labelled", "labelled", "slashes", "bare", "parsed"])
    if style == "parsed":
        return {"path": dict(said), "text": term or ""}, said, False, term
    if style == "slashes" and len(said) > 1:
        said = [(None, designator) for _, designator in said[:: rng.choice([1, -1])]]
        text = "/".join(designator for _, designator in said)
    else:
        rng.shuffle(said)
        # A letter on its own is as likely an initial.
        said = [(None if style == "bare" and not (len(d) == 1 and d.isalpha()) else level, d) for level, d in said]
        words = {level: [level, *PACK.params["notation"]["abbreviations"].get(level, [])] for level in path}
        text = ", ".join(
            rng.choice([f"{word} {d}", f"{ordinal(d)} {word}"]) if word else ordinal(d)
            for level, d in said
            for word in [level and rng.choice(words[level]).title()]
        )
    text = f"{rng.choice(NAMES)} {text}, {term or ''}"
    return {"text": rng.choice([text, text.upper()])}, said, style == "slashes", term


def placings(path, said, in_order):
    for levels in permutations(path, len(said)):
        ranks = [list(path).index(level) for level in levels]
        fits = all(path[at] == d and level in (None, at) for at, (level, d) in zip(levels, said, strict=True))
        if fits and (not in_order or sorted(ranks) in (ranks, ranks[::-1])):
            yield levels


def layer(hierarchy, drawn):
    candidates, places = {}, [[set() for _ in said] for _, said, _, _ in drawn]
    wanted = {designator for _, said, _, _ in drawn for _, designator in said}
    for id, component in hierarchy["components"].items():
        levels = levels_of(component)
        for designators in product(*levels.values()):
            if wanted <= set(designators) and all(term in (None, *component["terms"]) for *_, term in drawn):
                path = dict(zip(levels, designators, strict=True))
                ways = [list(placings(path, said, in_order)) for _, said, in_order, _ in drawn]
                if all(ways):
                    candidates[id] = True
                    for of_record, its_ways in zip(places, ways, strict=True):
                        for position, of_designator in enumerate(of_record):
                            of_designator.update(way[position] for way in its_ways)
    if len(candidates) < 2 or not wanted:
        return None
    if any(len(levels) > 1 for of_record in places for levels in of_record):
        return "structural_ambiguity", list(candidates)
    paths = {
        frozenset((min(levels), designator) for levels, (_, designator) in zip(of_record, said, strict=True))
        for of_record, (_, said, _, _) in zip(places, drawn, strict=True)
    }
    return "complementarity" if len(drawn) > 1 and len(paths) == 1 else "collision_position", list(candidates)


def sample(hierarchy, soldiers, seed):
    """Shuffled records, and the layer and candidates of each hard soldier."""
    rng, records, expected = random.Random(seed), [], {}
    for id in map("s{}".format, range(soldiers)):
        component = rng.choice(list(hierarchy["components"].values()))
        path = {level: rng.choice(designators) for level, designators in levels_of(component).items()}
        drawn = [draw(rng, path, component["terms"]) for _ in range(rng.randint(1, 3))]
        records += [{"soldier_id": id, **record} for record, *_ in drawn]
        if found := layer(hierarchy, drawn):
            expected[id] = found
    rng.shuffle(records)
    return records, expected
