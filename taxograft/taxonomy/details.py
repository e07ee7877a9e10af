"""What is said of a new concept beside its label and place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, cast

from taxograft.taxonomy.concepts import Concept, Name, Scope

Kind = Literal["definition", "label", "exact", "narrow", "broad", "related", "source", "match"]
"""The scopes are those of synonyms. A match is the id of the same concept in another vocabulary."""
SYNONYM_KINDS: tuple[Kind, ...] = ("exact", "narrow", "broad", "related")
NAME_KINDS: tuple[Kind, ...] = ("label", *SYNONYM_KINDS)
DRAFTED = "Drafted by a language model"
_ORDER: tuple[Kind, ...] = ("label", "definition", *SYNONYM_KINDS, "source", "match")


class Field(NamedTuple):
    kind: Kind
    language: str = ""
    """Empty for the language that the taxonomy was read in."""

    def __str__(self) -> str:
        """Its heading in a sheet, and its key in JSON."""
        name = {"exact": "synonyms"}.get(self.kind, self.kind + "_synonyms" * (self.kind in SYNONYM_KINDS))
        return f"{name}_{self.language}" if self.language else name

    @property
    def is_list(self) -> bool:
        return self.kind in (*SYNONYM_KINDS, "match")


DEFINITION, SYNONYMS, SOURCE = Field("definition"), Field("exact"), Field("source")


@dataclass(frozen=True, slots=True)
class Detail:
    kind: Kind
    text: str
    language: str = ""
    drafted_by: str = ""
    """The model, until a person changes the text."""

    @property
    def field(self) -> Field:
        return Field(self.kind, self.language)

    def to_json(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in self.__slots__ if name == "text" or getattr(self, name)}


def in_order(fields: Iterable[Field]) -> list[Field]:
    """Each once."""
    return sorted(set(fields), key=lambda field: (_ORDER.index(field.kind), field.language))


def details_of(concept: Concept) -> Iterator[Detail]:
    """Without its sources, which no model may see or supply.

    In a language in which it has no label, its first exact synonym stands for one, as in OBO.
    """
    if concept.definition:
        yield Detail("definition", concept.definition)
    yield from (Detail("definition", text, tag) for tag, text in concept.other_definitions)
    labelled = {"", *(name.language for name in concept.names if name.scope == "label")}
    for name in concept.names:
        stands_in = name.scope == "exact" and name.language not in labelled
        labelled.add(name.language if stands_in else "")
        yield Detail("label" if stands_in else name.scope, name.text, name.language)


def with_details(concept: Concept, details: Sequence[Detail]) -> Concept:
    definitions = {detail.language: detail.text for detail in details if detail.kind == "definition"}
    names = (Name(d.text, cast(Scope, d.kind), d.language) for d in details if d.kind in NAME_KINDS)
    return replace(
        concept,
        names=tuple(dict.fromkeys((*concept.names, *names))),
        definition=definitions.pop("", concept.definition),
        other_definitions=(*concept.other_definitions, *definitions.items()),
        sources=(*concept.sources, *(detail.text for detail in details if detail.kind == "source")),
    )


def overlaid(details: Iterable[Detail], over: Sequence[Detail]) -> tuple[Detail, ...]:
    """Each field of `over` replaces that field. An empty text says that the field is to stay empty."""
    fields = {detail.field for detail in over}
    return (*(detail for detail in details if detail.field not in fields), *over)


def merged_details(old: Sequence[Detail], new: Sequence[Detail]) -> tuple[Detail, ...]:
    """A reviewer may have read the old drafts, so only what no model wrote replaces them."""
    return overlaid(overlaid(new, old), [detail for detail in new if not detail.drafted_by])


def details_from_json(data: Iterable[dict[str, str]]) -> tuple[Detail, ...]:
    return tuple(Detail(**given) for given in data)  # type: ignore[arg-type]


def with_provenance(details: Sequence[Detail]) -> list[Detail]:
    """With a further source for each model, which says what it drafted."""
    drafted: dict[str, list[Field]] = {}
    for detail in details:
        if detail.drafted_by:
            drafted.setdefault(detail.drafted_by, []).append(detail.field)
    said = (
        f"{DRAFTED} ({model}): {', '.join(map(str, in_order(fields)))}" for model, fields in drafted.items()
    )
    return [*details, *(Detail("source", text) for text in said)]
