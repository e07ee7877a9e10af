"""A family on one line, as the shipped adapters were trained to continue it."""

from collections.abc import Sequence

from taxograft.prompts.context import Context, shuffled
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import readable

MEMBER_END = ";"
SHOWN_SIBLINGS = 6
_SHOWN_CHILDREN = 14


def family_text(context: Context) -> str:
    """The line of the concept's siblings, which is read once for them all, and then its own, left open."""
    lines = list(context.outline)
    if len(context.path) > 1:
        lines.append(_line(context.path[:-1], context.siblings, SHOWN_SIBLINGS))
    return "\n".join([*lines, _line(context.path[-1:], context.children, _SHOWN_CHILDREN)])


def as_heading(path: Sequence[str]) -> str:
    return f"{PATH_SEPARATOR.join(map(readable, path))}:"


def as_member(label: str) -> str:
    return f" {readable(label).replace(MEMBER_END, ',')}{MEMBER_END}"


def _line(path: Sequence[str], labels: Sequence[str], most: int) -> str:
    return as_heading(path) + "".join(map(as_member, shuffled(labels)[:most]))
