"""What a file says of a concept beside its label and place: other names, definitions, a notation."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import unescape
from typing import Any, Generic, TypeVar

from taxograft.formats.builder import Builder
from taxograft.formats.languages import other_language
from taxograft.formats.roles import plain_name, role_and_language, says_deprecated, split_list
from taxograft.taxonomy import Name
from taxograft.taxonomy.concepts import Scope
from taxograft.taxonomy.language import LANGUAGE_NAMES

K = TypeVar("K")
SCOPES: dict[str, Scope] = {"exact": "exact", "narrow": "narrow", "broad": "broad", "related": "related"}
_TAGS = {name: tag for tag, name in LANGUAGE_NAMES.items()}
_NOTE = re.compile(r"(.+?) ?\(((?:\w+, )?(exact|narrow|broad|related)(?:, \w+)?)\)")
_NOTATION = re.compile(r"(skos )?notation|code")


def noted_name(name: Name, language: str | None) -> Name:
    """The Plant Ontology gives scope and language in a synonym's text: "corcho (Spanish, exact)"."""
    if not (note := ")" in name.text and _NOTE.fullmatch(name.text.strip())):
        return name
    tag = next((_TAGS[word] for word in note[2].split(", ") if word in _TAGS), name.language)
    return noted_name(Name(unescape(note[1]), SCOPES[note[3]], other_language(tag, language)), language)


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

    def add(self, found: Builder, id: str, label: str, value_of: Callable[[K], Any]) -> None:
        names: list[Name] = []
        definitions: dict[str, str] = {}
        notation, deprecated = "", False
        for key, (kind, language) in self.fields.items():
            for tag, text in self._texts(value_of(key), language, is_list=kind in SCOPES):
                if kind == "definition":
                    definitions.setdefault(tag, text)
                elif kind == "notation":
                    notation = notation or text
                elif kind in ("deprecated", "status"):
                    deprecated |= says_deprecated(kind, text)
                else:
                    names.append(Name(text, SCOPES.get(kind, "label"), tag))
        found.add(id, label, names, definitions.pop("", ""), deprecated, definitions.items(), notation)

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
