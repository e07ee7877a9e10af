"""A concept and its names."""

from dataclasses import astuple, dataclass, replace
from typing import Any, Literal

Scope = Literal["label", "exact", "narrow", "broad", "related"]
"""What a name is to its concept: its label in another language, or a synonym of this scope."""


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    scope: Scope = "exact"
    language: str = ""
    """Empty for the language that the taxonomy was read in."""

    @property
    def means_the_same(self) -> bool:
        return self.scope in ("label", "exact")


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    label: str
    names: tuple[Name, ...] = ()
    """Its synonyms, and its labels in the file's other languages."""
    definition: str = ""
    other_definitions: tuple[tuple[str, str], ...] = ()
    """(language, text)."""
    notation: str = ""
    sources: tuple[str, ...] = ()
    """Where its definitions and names come from."""

    @property
    def synonyms(self) -> tuple[str, ...]:
        """Those of any scope, in the taxonomy's language."""
        return tuple(name.text for name in self.names if not name.language) if self.names else ()

    def with_synonyms(self, *texts: str) -> "Concept":
        return replace(self, names=(*self.names, *map(Name, texts))) if texts else self

    def to_row(self) -> list[Any]:
        """Further cells stand only where they say more than the first four."""
        row: list[Any] = [self.id, self.label, list(self.synonyms), self.definition]
        if (
            self.other_definitions
            or self.notation
            or self.sources
            or any(n != Name(n.text) for n in self.names)
        ):
            row += [
                [list(astuple(n)) for n in self.names],
                [*map(list, self.other_definitions)],
                self.notation,
                *self.sources,
            ]
        return row

    @classmethod
    def from_row(cls, row: list[Any]) -> "Concept":
        id, label, synonyms, definition, *more = row
        if not more:
            return cls(id, label, tuple(map(Name, synonyms)), definition)
        names, definitions, notation, *sources = more
        return cls(
            id,
            label,
            tuple(Name(*n) for n in names),
            definition,
            tuple(map(tuple, definitions)),
            notation,
            tuple(sources),
        )
