"""The questions put to a strong model as a taxonomy's editor, each with the form of its answer."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from taxograft.models.protocol import ChatPrompt
from taxograft.prompts.briefing import MORE_BELOW


class Missing(BaseModel):
    children: list[str]


class Verdict(BaseModel):
    name: str
    reason: str
    verdict: Literal["keep", "same", "elsewhere", "attribute", "needless"]
    concept: str | None
    confidence: float


class Verdicts(BaseModel):
    verdicts: list[Verdict]


class Placement(BaseModel):
    term: str
    reason: str
    answer: Literal["under", "same", "none"]
    concept: str | None
    confidence: float
    other_parents: list[str]


class Placements(BaseModel):
    placements: list[Placement]


_SUGGEST = """You help the owner of a taxonomy to complete it. Given one concept, name the direct children \
that it lacks.

- Follow this taxonomy's own logic: see how it divides this concept and comparable ones, and go on along \
those lines.
- Each name is an established, distinct category that the owner would be glad of, at the level of the \
present children.
- Leave out what the taxonomy already has under another wording, and what belongs one level lower or in \
another branch.
- Under a concept without children, give the kinds or subtopics that people in the field recognise, even \
where the taxonomy does not yet go that deep. Do not make up kinds from mere attributes.
- Write names as the taxonomy does: its language, spelling, case and number.
- Put the most clearly missing first. Give as many as are asked for, unless the sound ones run out: the \
owner wants a full choice, and an editor checks each name. Where nothing is missing, an empty list is the \
right answer.

Answer with JSON alone: {"children": ["name", ...]}"""

_JUDGE = """You review suggested additions to a taxonomy for its owner. Give each name one verdict.

- keep: a sound, distinct, direct child of this concept. Judge by this taxonomy's own logic, not by strict \
"is a": in a shop, Bicycles may hold Helmets, and a name may rightly stand in two branches whose paths \
give it two meanings. A name is not worse for being rare, narrow or technical.
- same: only another wording of an existing concept, or of an earlier name in this list. Give that one as \
"concept". Near neighbours that differ in meaning are not the same.
- elsewhere: a sound new category, but it clearly belongs directly under another existing concept, be that \
higher, lower or in another branch. Give that one as "concept".
- attribute: a property, size, brand, price or quality, where this taxonomy does not divide by such \
things.
- needless: vague, untrue, foreign to the taxonomy, in the wrong language, or cutting across the present \
children.

Answer with JSON alone, a verdict for each name in order: {"verdicts": [{"name": as given, "reason": a few \
words for the owner, "verdict": one of the five, "concept": a path such as "A > B > C" or null, \
"confidence": from 0 to 1, that the owner would agree}, ...]}"""

_PLACE = f"""You file terms in a taxonomy for its owner. For each term, give one answer.

- under: "concept" is its direct parent. Choose as the owner would: see where the terms most like it \
stand, and how deep.
- same: it is only another name for "concept".
- none: it has no place in this taxonomy.

A concept that ends in{MORE_BELOW} has more below it. Name it if the term belongs anywhere inside, and it \
will be opened.

Answer with JSON alone, for each term in order: {{"placements": [{{"term": as given, "reason": a few words \
for the owner, "answer": one of the three, "concept": a path such as "A > B > C" or null, "confidence": \
from 0 to 1, "other_parents": up to three next best paths}}, ...]}}"""


def missing_children(overview: str, family: str, count: int) -> ChatPrompt:
    return ChatPrompt(
        f"{family}\n\nName up to {count} children that it lacks.", f"{_SUGGEST}\n\n{overview}", schema=Missing
    )


def family_verdicts(overview: str, family: str, names: Sequence[str]) -> ChatPrompt:
    user = f"{family}\n\nSuggested children:\n{_numbered(names)}"
    return ChatPrompt(user, f"{_JUDGE}\n\n{overview}", schema=Verdicts)


def placements(tree: str, terms: Sequence[str]) -> ChatPrompt:
    return ChatPrompt(f"Terms:\n{_numbered(terms)}", f"{_PLACE}\n\n{tree}", schema=Placements)


def _numbered(entries: Sequence[str]) -> str:
    return "\n".join(f"{number}. {entry}" for number, entry in enumerate(entries, 1))
