"""A file that has been read, and a change to make to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Literal

from taxograft.formats.builder import Builder
from taxograft.formats.rdf.terms import OBO_PROPERTIES, Text, Value
from taxograft.taxonomy import Detail, Taxonomy
from taxograft.taxonomy.details import SYNONYMS, Field
from taxograft.taxonomy.problems import Problem, find_problems

Identity = Literal["id", "code", "label", "path"]
"""What tells concepts apart. A code is an id that alone says where its concept stands."""


@dataclass(frozen=True)
class GivenFile:
    """A file's content, and how the user asked for it to be read."""

    path: Path
    data: bytes
    language: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None


@dataclass
class Change:
    taxonomy: Taxonomy
    """As it is to become."""
    new: dict[str, str] = field(default_factory=dict)
    """The parent of each new id; parents come before their children."""
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """New synonyms by id, of old concepts and of new ones."""
    notes: list[str] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    """The id that each addition got."""
    details: dict[str, list[Detail]] = field(default_factory=dict)
    """The definitions, other names, sources and matches of new concepts."""

    def branches(self) -> Iterator[tuple[str, list[str]]]:
        """Each old concept that gains children, with all that is new below it, depth first.

        The deepest come first: where two branches end on the same line, that is their order.
        """
        tops: dict[str, list[str]] = {}
        for id, parent in self.new.items():
            if parent not in self.new:
                tops.setdefault(parent, []).append(id)
        for parent in sorted(tops, key=lambda id: -len(self.taxonomy.path(id))):
            yield parent, list(self.taxonomy.walk(tops[parent]))

    def new_synonyms(self, id: str) -> list[str]:
        """The exact ones in the taxonomy's language, whichever way they came."""
        described = (detail.text for detail in self.details.get(id, ()) if detail.field == SYNONYMS)
        return [*described, *self.synonyms.get(id, ())]

    def old_synonyms(self) -> dict[str, list[str]]:
        """The new synonyms of old concepts."""
        return {id: names for id, names in self.synonyms.items() if id not in self.new}


class Source(ABC):
    """A taxonomy file. Each format reads itself in its constructor, and knows how to grow."""

    format: str
    """The format and layout that were recognised, in words."""
    identity: Identity = "id"
    hierarchy_property = "rdfs:subClassOf"
    holds_synonyms = False
    holds_more = False
    """Whether the file says things that a `Taxonomy` does not hold, which a conversion drops."""
    unread_columns: Sequence[str] = ()
    encoding: str | None = None
    prefixes: Mapping[str, str] = MappingProxyType({})
    """The IRI that each prefix of its ids stands for."""

    def __init__(self, given: GivenFile, found: Builder, language: str | None = None) -> None:
        self.given = given
        self.path = given.path
        self.taxonomy = found.finish(language or given.language)
        self._reading_problems = found.problems

    @property
    def label_is_identity(self) -> bool:
        """True of edge lists, where one name cannot stand under two parents as two concepts."""
        return self.identity == "label"

    @cached_property
    def problems(self) -> list[Problem]:
        return [*find_problems(self.taxonomy), *dict.fromkeys(self._reading_problems)]

    def holds(self, field: Field) -> bool:
        """Whether a new concept can be given this."""
        return field == SYNONYMS and self.holds_synonyms

    def annotations(self, detail: Detail) -> list[tuple[str, Value]]:
        """A detail as RDF says it, for tools that keep the file as an ontology."""
        tag = detail.language or self.taxonomy.language or ""
        return [
            (OBO_PROPERTIES[detail.kind], Text(detail.text, tag * (detail.kind not in ("source", "match"))))
        ]

    def check_extendable(self) -> None:  # noqa: B027
        """Raise if the file's layout leaves no room for additions."""

    def reserved_ids(self) -> set[str]:
        """Ids that the file uses for anything but its concepts."""
        return set()

    def own_ids(self) -> list[str]:
        """The ids that stand in the file, whose scheme new ids follow."""
        return [concept.id for concept in self.taxonomy]

    @abstractmethod
    def extended(self, change: Change) -> bytes:
        """The file's bytes with the change made, and nothing else touched."""

    def _last_line_below(self, id: str, lines: Mapping[str, int]) -> int:
        return max(lines.get(below, -1) for below in self.taxonomy.walk([id]))
