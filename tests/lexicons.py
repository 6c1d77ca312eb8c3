"""The entries of a lexicon file, each with the example that is written beside it."""

import yaml

from groundrules.documents.built_in import BUILT_IN_ROOT

LEXICONS = BUILT_IN_ROOT / "rules" / "lexicons"


def examples_in(name):
    """By the path of each entry, what follows `# e.g.` on the line where it starts, or `None`."""
    text = (LEXICONS / name).read_text(encoding="utf-8")
    examples = [line.partition("  # e.g. ")[2] or None for line in text.splitlines()]

    def walk(node, path):
        if isinstance(node, yaml.ScalarNode) or node.flow_style:
            yield path, examples[node.start_mark.line]
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                yield from walk(value, (*path, key.value))
        else:
            for position, value in enumerate(node.value):
                yield from walk(value, (*path, position))

    return dict(walk(yaml.compose(text), ()))
