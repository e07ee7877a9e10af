"""Ask for the triples of a text: pro-team's prompts, and our terse one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from taxograft.models.protocol import ChatPrompt
from taxograft.taxonomy.labels import readable
from taxograft.taxonomy.triples import Edge

PAPER_RELATIONS = ("is-a", "instance-of", "disjoint with", "equivalent class", "part of", "has part")

_PHRASES = {
    "is-a": '"subclass of", "type of", "kind of", "category of"',
    "instance-of": '"instance of", "example of"',
    "disjoint with": '"distinct from", "never both"',
    "equivalent class": '"the same as", "also called"',
    "part of": '"component of", "belongs to"',
    "has part": '"contains", "consists of"',
}
_TASKS = {
    "A": "Extract ALL ontology triples from the passage. "
    "Copy each subject and object EXACTLY as it appears in the text.",
    "B": "Extend the initial ontology with the new triples that the passage supports, using the given terms "
    "and types. Predict only DIRECT parent relationships: connect a term to its MOST SPECIFIC correct type. "
    "Do not repeat the initial ontology.",
}
_TERSE = (
    "List the facts that the text states, one on each line, as: subject | relation | object. "
    "Use only the given relations, and copy both names from the text. If it states none, write: none"
)
_TERSE_EXAMPLES = (
    (
        "Relations: is-a, part-of\nText: Among the tools of the trade, "
        "the adze is one sort of axe, and its haft is the part that breaks.",
        "adze | is-a | axe\nhaft | part-of | adze",
    ),
    ("Relations: part-of, used-for\nText: For the most part, we use Fridays to catch up.", "none"),
    (
        "Relations: causes, made-of, used-for\nText: Masons use lime, a powder made by burning chalk, "
        "to bind mortar, though blisters often follow from lime burns.",
        "lime | used-for | bind mortar\nlime | made-of | chalk\nlime burns | causes | blisters",
    ),
)
_KINDS = (
    "sparrow is a kind of bird.\nfuel consumption is a kind of measurement.\n"
    "welding is a kind of manufacturing process.\nrailway station is a kind of building.\n"
)


@dataclass(frozen=True)
class Example:
    """A text, and for a demonstration its triples."""

    id: str
    text: str
    triples: Sequence[Edge] = ()
    given: tuple[Sequence[str], Sequence[str], Sequence[Edge]] | None = None
    """The terms, the types and the initial ontology, where a task supplies them."""


def paper_prompt(example: Example, demonstrations: Sequence[Example], relations: Sequence[str]) -> ChatPrompt:
    allowed = (f"- {name}" + (f" (for {_PHRASES[name]})" if name in _PHRASES else "") for name in relations)
    system = "\n".join(
        [
            f"You are an expert ontology engineer. {_TASKS['B' if example.given else 'A']}",
            "A triple is [subject, relation, object]. Use only these relations:",
            *allowed,
            "Answer with a JSON array of triples and nothing else.",
        ]
    )
    examples = tuple((_question(shown), _as_json(shown.triples)) for shown in demonstrations)
    return ChatPrompt(_question(example), system, examples)


def terse_prompt(text: str, demonstrations: Sequence[Example], relations: Sequence[str]) -> ChatPrompt:
    own = [
        (_terse_question(shown.text, sorted({edge[1] for edge in edges})), _as_lines(edges))
        for shown in demonstrations
        if (edges := [*(shown.given[2] if shown.given else ()), *shown.triples])
    ]
    return ChatPrompt(_terse_question(text, relations), _TERSE, (*_TERSE_EXAMPLES, *own))


def as_kind_of(term: str, parent: str) -> tuple[str, str]:
    """A text and its continuation, whose probability says whether the term is such a thing."""
    return f"{_KINDS}{readable(term)} is a kind of", f" {readable(parent)}."


def _question(example: Example) -> str:
    given = zip(("Terms", "Types", "Initial ontology"), example.given or (), strict=False)
    return "\n".join(
        [f"Passage:\n{example.text}", *(f"{title}: {_as_json(v)}" for title, v in given), "Triples:"]
    )


def _terse_question(text: str, relations: Sequence[str]) -> str:
    return f"Relations: {', '.join(relations)}\nText: {' '.join(text.split())}"


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _as_lines(edges: Sequence[Edge]) -> str:
    return "\n".join(" | ".join(edge) for edge in edges)
