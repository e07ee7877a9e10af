"""What a file says of a concept beside its label and place: other names, definitions, a notation."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import unescape
from typing import Any, Generic, TypeVar

from taxograft.formats.builder import Builder
from taxograft.formats.languages import other_language
from taxograft.formats.roles import plain_name, role_and_language, says_deprecated, split_list
from taxograft.taxonomy import Name
from taxograft.taxonomy.concepts import Scope
from taxograft.taxonomy.details import SOURCE, Detail, Field
from taxograft.taxonomy.language import LANGUAGE_NAMES

K = TypeVar("K")
SCOPES: dict[str, Scope] = {"exact": "exact", "narrow": "narrow", "broad": "broad", "related": "related"}
_TAGS = {name: tag for tag, name in LANGUAGE_NAMES.items()}
_NOTE = re.compile(r"(.+?) ?\(((?:\w+, )?(exact|narrow|broad|related)(?:, \w+)?)\)")
_NOTATION = re.compile(r"(skos )?notation|code")

_SOURCE = re.compile(r"(?:definition |dc |dct |dcterms )?(?:sources?|citations?)")
_FIELD = re.compile(
    r"(label|definition|(?:narrow_|broad_|related_)?synonyms)_([a-z]{2,3}(?:-[a-z0-9]{2,8})*)"
)


def field_named(name: str, language: str | None) -> Field | None:
    """What a heading such as `definition`, `label_es` or `Synonyms (French)` asks for."""
    name = re.sub(r"[^\W\d_]+", lambda word: _TAGS.get(word[0].capitalize(), word[0]), name.strip())
    if _SOURCE.fullmatch(plain_name(name)):
        return SOURCE
    if plain_name(name) == "match":
        return Field("match")
    role, tag = role_and_language(name)
    if (ours := _FIELD.fullmatch(name)) and ours[2] not in ("id", "old", "new", "alt"):
        role, tag = role_and_language(ours[1])[0], ours[2]
    tag = other_language(tag or "", language)
    if role == "synonyms":
        return Field(SCOPES.get(plain_name(name).partition(" ")[0], "exact"), tag)
    if role in ("definition", "description"):
        return Field("definition", tag)
    return Field("label", tag) if role == "label" and tag else None


def noted_name(name: Name, language: str | None) -> Name:
    """The Plant Ontology gives scope and language in a synonym's text: "corcho (Spanish, exact)"."""
    if not (note := ")" in name.text and _NOTE.fullmatch(name.text.strip())):
        return name
    tag = next((_TAGS[word] for word in note[2].split(", ") if word in _TAGS), name.language)
    return noted_name(Name(unescape(note[1]), SCOPES[note[3]], other_language(tag, language)), language)


def is_noted(text: str) -> bool:
    return text.endswith(")") and bool(_NOTE.fullmatch(text))


def noted_text(name: Detail) -> str:
    """What `noted_name` reads."""
    language = f"{LANGUAGE_NAMES[name.language]}, " if name.language else ""
    return f"{name.text} ({language}{'exact' if name.kind == 'label' else name.kind})"


class Details(Generic[K]):
    """Reads them from a table's columns or a record's keys."""

    def __init__(self, names: Mapping[K, str], roles: Mapping[str, K], language: str | None) -> None:
        """`names` are those of all fields; `roles` are the fields whose meaning is settled."""
        self._language = language
        settled = {key: role for role, key in roles.items()}
        self.fields: dict[K, tuple[str, str]] = {}
        """What each holds, and in which other language."""
        for key, name in names.items():
            role, tag = role_and_language(name)
            tag = "" if key in settled else other_language(tag or "", language)
            role = settled.get(key, "definition" if tag and role == "description" else role)
            if role == "synonyms":
                self.fields[key] = SCOPES.get(plain_name(name).partition(" ")[0], "exact"), tag
            elif role and role in ("label", "definition", "deprecated", "status"):
                if tag or (key in settled and role != "label"):
                    self.fields[key] = role, tag
            elif key not in settled and _NOTATION.fullmatch(plain_name(name)):
                self.fields[key] = "notation", ""
        # Without definitions, a "source" is more likely a supplier or a system.
        if any(kind == "definition" for kind, _ in self.fields.values()):
            free = (key for key in names if key not in settled and key not in self.fields)
            self.fields |= {key: ("source", "") for key in free if _SOURCE.fullmatch(plain_name(names[key]))}

    def key_for(self, field: Field) -> K | None:
        """A language that has only synonyms takes its label among them."""
        places = [tuple(field), *[("exact", field.language)] * (field.kind == "label")]
        return next((key for place in places for key, holds in self.fields.items() if holds == place), None)

    def texts(self, details: Iterable[Detail]) -> dict[K, list[str]]:
        """By where they go."""
        found: dict[K, list[str]] = {}
        for detail in details:
            if (key := self.key_for(detail.field)) is not None:
                found.setdefault(key, []).append(detail.text)
        return found

    def add(self, found: Builder, id: str, label: str, value_of: Callable[[K], Any]) -> None:
        names: list[Name] = []
        definitions: dict[str, str] = {}
        notation, deprecated, sources = "", False, []
        for key, (kind, language) in self.fields.items():
            for tag, text in self._texts(value_of(key), language, is_list=kind in SCOPES):
                if kind == "definition":
                    definitions.setdefault(tag, text)
                elif kind == "notation":
                    notation = notation or text
                elif kind == "source":
                    sources.append(text)
                elif kind in ("deprecated", "status"):
                    deprecated |= says_deprecated(kind, text)
                else:
                    names.append(Name(text, SCOPES.get(kind, "label"), tag))
        found.add(
            id, label, names, definitions.pop("", ""), deprecated, definitions.items(), notation, sources
        )

    def _texts(self, value: Any, language: str, is_list: bool) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict):
            for tag, texts in value.items():
                if len(tag.partition("-")[0]) == 2:
                    yield from self._texts(texts, other_language(tag, self._language), is_list)
        elif isinstance(value, list):
            for entry in value:
                yield from self._texts(entry, language, is_list=False)
        elif value is not None and str(value).strip():
            yield from ((language, text) for text in (split_list(str(value)) if is_list else [str(value)]))
