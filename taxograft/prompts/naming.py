"""Prompts that ask what a group of items is called."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from taxograft.models.protocol import ChatPrompt
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_WORDS_OF_ITEM = 8
_SHOWN_IN_LIST = 7
_SHOWN_OF_EXAMPLE = 3
_SHOWN_IN_CHAT = 20
_SIBLINGS_IN_CHAT = 40


@dataclass(frozen=True)
class Shelf:
    """Some items, and where they are."""

    path: Sequence[str]
    items: Sequence[str]


# For a taxonomy that has no filed items to show the pattern with.
STOCK_EXAMPLES = (
    Shelf(("Tools", "Saws"), ("Bahco 244 hardpoint saw 22in", "Junior hacksaw", "Cordless jigsaw 18V")),
    Shelf(("Jobs", "Nurses"), ("Staff nurse, nights", "ICU charge nurse", "Community midwife")),
    Shelf(
        ("Books", "Astronomy"), ("A field guide to the stars", "Black holes explained", "Moons of Jupiter")
    ),
)


class GroupNames(BaseModel):
    names: list[str]
    parent: str


def naming_text(group: Shelf, examples: Sequence[Shelf]) -> str:
    """Lines of items and their category, of which the last lacks its end. It has no words of ours."""

    def line(shelf: Shelf, most: int, levels: int) -> str:
        items = "; ".join(" ".join(item.split()[:_WORDS_OF_ITEM]) for item in _spread(shelf.items, most))
        return f"{items} => {PATH_SEPARATOR.join(shelf.path[-levels:])}"

    shown = "".join(f"{line(example, _SHOWN_OF_EXAMPLE, 2)}\n" for example in examples)
    return f"{shown}{line(group, _SHOWN_IN_LIST, 1)}{PATH_SEPARATOR.rstrip() if group.path else ''}".rstrip()


def naming_prompt(
    group: Shelf, siblings: Sequence[str], others: Sequence[Shelf], language: str, guidance: str
) -> ChatPrompt:
    system = (
        "You name a new category of a taxonomy, given items that belong in it. Answer in JSON: "
        '{"names": [...], "parent": "..."}.\n'
        '"names": up to three names, the best first. A name covers nearly all of the items and little else. '
        "It says what kind of thing they are, in the style of the present categories: not their brand or "
        "size, unless those go by that. If the items belong in a present category, give its name. "
        "If they are not of one kind, or are no subject for a category, give no names.\n"
        '"parent": the last category on the path that the items really are a kind of.'
    )
    system += f"\nWrite the names in {language}." * bool(language) + f"\nHouse rules: {guidance}" * bool(
        guidance
    )
    user = f"Path: {PATH_SEPARATOR.join(group.path)}\n"
    user += f"Present categories: {'; '.join(siblings[:_SIBLINGS_IN_CHAT]) or 'none'}\n"
    for other in others:
        user += f"Not in it: {'; '.join(_spread(other.items, 2))}\n"
    user += "Items:\n" + "".join(f"- {item[:200]}\n" for item in _spread(group.items, _SHOWN_IN_CHAT))
    return ChatPrompt(user, system, schema=GroupNames)


def _spread(items: Sequence[str], most: int) -> list[str]:
    """From items in the order of typicality: evenly, so as to show their range, but not the strays."""
    typical = items[: max(most, len(items) * 3 // 4)]
    count = min(most, len(typical))
    return [typical[number * len(typical) // count] for number in range(count)][::-1]
