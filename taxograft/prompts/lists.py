"""Plain text for a model to continue. Outside English it has no words of ours, which would draw English."""

from collections.abc import Sequence

from taxograft.prompts.context import Context, shuffled
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import readable, words

_SHOWN_CHILDREN = 12
_SHOWN_SIBLINGS = 8
_SHOWN_OF_EXAMPLE = 4


def list_text(context: Context) -> str:
    """The concept's list of children, ending in an open bullet.

    All before that list is the same for the concept's siblings, and so is read once for them all.
    """
    text = _level_above(context) + "\n"
    if context.example:
        text += _list(context.example[0], context.example[1:], _SHOWN_OF_EXAMPLE) + "\n"
    # A definition costs more tokens than it gains, unless the label is one word, which may be ambiguous.
    label = readable(context.label)
    explained = context.definition and len(words(context.label)) == 1
    heading = f"{label} ({context.definition})" if explained else label
    # Under a bare heading and no children to go by, a model lists synonyms and properties.
    if not context.children and not context.language:
        heading = f"Subcategories of {heading}"
    return text.lstrip("\n") + _list(heading, context.children, _SHOWN_CHILDREN) + "-"


def as_item(label: str) -> str:
    return f" {readable(label)}\n"


def _level_above(context: Context) -> str:
    parts = ["\n".join(context.outline), PATH_SEPARATOR.join(map(readable, context.path[:-1]))]
    text = "".join(f"{part}\n\n" for part in parts if part)
    return text + (
        _list(context.path[-2], context.siblings, _SHOWN_SIBLINGS) if len(context.path) > 1 else ""
    )


def _list(heading: str, labels: Sequence[str], most: int) -> str:
    return f"{readable(heading)}:\n" + "".join(f"-{as_item(label)}" for label in shuffled(labels)[:most])
