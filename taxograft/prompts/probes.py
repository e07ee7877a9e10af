"""Texts whose probabilities the ranker reads. Each is a (text, continuation) pair."""

from collections.abc import Sequence

from taxograft.prompts.lists import as_item
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import readable


def as_kind(path: Sequence[str], label: str) -> tuple[str, str]:
    """The label as the first kind of the path's last concept to come to mind."""
    names = [readable(name) for name in path[-2:]]
    return f"{PATH_SEPARATOR.join(names)}\nTypes of {names[-1]}:\n-", as_item(readable(label))


def alone(label: str) -> tuple[str, str]:
    """The label with no parent in sight: how common a name it is."""
    return "Assorted categories:\n-", as_item(readable(label))


def under_rule(rule: str, label: str) -> list[tuple[str, str]]:
    """The label as forbidden by the rule, and as allowed."""
    text = (
        "Rule: no fruit\nApples: forbidden\nChairs: allowed\n\n"
        "Rule: only indoor games\nChess: allowed\nRugby: forbidden\n\n"
        f"Rule: {' '.join(rule.split())}\n{readable(label)}:"
    )
    return [(text, " forbidden"), (text, " allowed")]
