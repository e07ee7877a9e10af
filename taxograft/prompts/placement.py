"""Ask where a term belongs."""

import re
from collections.abc import Sequence

from taxograft.models.protocol import ChatPrompt

_CHOOSER = (
    "You file terms in a taxonomy. Choose the most specific category that the term is a kind of. "
    "Answer with its number alone, or 0 if none fits."
)


def broader_of(term: str, examples: Sequence[tuple[str, str]]) -> str:
    """Text that the name of the term's parent would continue. `examples` are (child, parent)."""
    lines = "".join(f"{child}: {parent}\n" for child, parent in examples)
    return f"Each term and its broader category.\n{lines}{term}:"


def narrower_of(parent: str) -> str:
    """Text that the name of a child would continue."""
    return f"Narrower terms of {parent}:"


def choose_parent(term: str, paths: Sequence[str]) -> ChatPrompt:
    choices = "\n".join(f"{number}. {path}" for number, path in enumerate(paths, 1))
    return ChatPrompt(f"Categories:\n{choices}\n\nTerm: {term}", system=_CHOOSER)


def chosen_number(reply: str, count: int) -> int | None:
    found = re.search(r"\d+", reply)
    return int(found[0]) if found and int(found[0]) <= count else None
