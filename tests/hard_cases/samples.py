"""Hierarchies of four shapes, and short ways to call the pack."""

import groundrules
from groundrules.packs.hard_cases.functions import index_hierarchy, locate, read_path

PACK = groundrules.load("hard_cases")


def component(*terms, **levels):
    return {"levels": levels, "terms": list(terms)}


LETTERS = list("ABCDEFGHI")
ARMY = {
    "components": {
        "1st": component("1st ID", "1st Infantry", regiment=[1, 3, 16], battalion=[1, 2, 3], company=LETTERS),
        "2nd": component("2nd ID", "Indianhead", regiment=[3, 9, 23], battalion=[1, 2, 3, 4], company=LETTERS),
        "82nd": component("82nd", "Airborne", regiment=[3, 5, 505], battalion=list("ABC"), company=[1, 2, 4]),
        "101st": component("101st", "Airborne", regiment=[3, 6, 506], battalion=list("ABC"), company=[1, 2, 4]),
        "8th": component("8th AF", bomb_group=[91, 303], squadron=[1, 2]),
    }
}
COLONIES = {
    "components": {
        "fleet": component(sector=["Alpha", "Beta"], fleet=["Kestrel", "Talon"], squadron=[1, 7], wing=["A", "B"]),
        "towns": component(sector=["Alpha", "Beta"], colony=["Kestrel", "Amber"], district=[1, 7, 8]),
        "mines": component(sector=["Alpha"], operation=["Amber", "Deep Forge"], facility=[7, 12], crew=["A", "C"]),
    }
}
OFFICES = {
    "components": {
        "leeds": component("LDS", building=["North", "Mill"], floor=[1, 2, 3], room=["3A", "3D", "B-12", "2.1"]),
        "köln": component("Köln", building=["North", "Süd"], floor=[-1, 2, 3, 4], room=["3A", "4C"]),
    },
    "abbreviations": {"floor": ["level", "Etage", "階"], "building": ["Haus"]},
}


def reading(hierarchy, text, path_reading=PACK.params["path_reading"]):
    """As `regiment 3, battalion|company 1`, with what no component has after a `?`."""
    index = index_hierarchy(hierarchy, PACK.params["notation"], path_reading)
    read = read_path(index, text)
    if read.unknown:
        return "? " + ", ".join(read.unknown)
    return ", ".join(f"{'|'.join(d['levels'])} {d['designator']}" for d in locate(index, [read])["designators"])


def records(*texts, id="s1"):
    return [{"soldier_id": id, "text" if isinstance(text, str) else "path": text} for text in texts]


def verdict(*texts, hierarchy=ARMY, pack=PACK):
    """The layer and the candidates of one soldier, or `None` if they are not hard."""
    report = pack.checks["assess"](records(*texts), hierarchy=hierarchy)
    assert report.ok, report.findings
    return next(((f.rule, f.data["candidates"]) for f in report.findings if f.severity == "info"), None)
