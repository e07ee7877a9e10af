"""Add nodes to a JSON-LD file, in the terms of its own context."""

from typing import Any

from taxograft.formats.rdf.terms import TYPE, Descriptions, Text, Value, prefixed, relative
from taxograft.formats.text_file import TextFile
from taxograft.formats.trees.fields import as_list
from taxograft.formats.trees.json_text import JsonText


def add_to_jsonld(file: TextFile, descriptions: Descriptions, prefixes: dict[str, str]) -> bytes:
    text = JsonText(file)
    data = text.load()
    if isinstance(data, list):
        data += (_Context({}, {}, expanded=True).node(*entry) for entry in descriptions.items())
    else:
        terms = {
            term: meaning for part in as_list(data.get("@context")) for term, meaning in (part or {}).items()
        }
        context = _Context(terms, prefixes)
        # A lone node with a graph would name that graph; what it includes stays in the default one.
        key = context.keyword("@graph") if context.keyword("@graph") in data else context.keyword("@included")
        data[key] = as_list(data.get(key)) + [context.node(*entry) for entry in descriptions.items()]
    return text.patched(data)


class _Context:
    def __init__(self, terms: dict[str, Any], prefixes: dict[str, str], expanded: bool = False) -> None:
        self._terms = {
            term: m if isinstance(m, dict) else {"@id": m} for term, m in terms.items() if term[:1] != "@"
        }
        self._prefixes = {prefix: iri for prefix, iri in prefixes.items() if prefix}
        self._language = terms.get("@language")
        self._vocabulary = terms.get("@vocab")
        self._expanded = expanded

    def keyword(self, keyword: str) -> str:
        return next((term for term, meaning in self._terms.items() if meaning.get("@id") == keyword), keyword)

    def _short(self, iri: str) -> str:
        return ":".join(short) if (short := prefixed(iri, self._prefixes)) else relative(iri)

    def _term(self, iri: str) -> str:
        """The file's own word for a property or a type."""
        for term, meaning in self._terms.items():
            is_simple = meaning.get("@container") in (None, "@set", "@language") and "@context" not in meaning
            names = (iri, self._short(iri), iri.removeprefix(self._vocabulary or ""))
            if is_simple and "@reverse" not in meaning and meaning.get("@id", term) in names:
                return term
        name = iri.removeprefix(self._vocabulary or "")
        return name if name != iri and name.isalnum() and name not in self._terms else self._short(iri)

    def _value(self, value: Value, meaning: dict[str, Any]) -> Any:
        if not isinstance(value, Text):
            iri = self._short(value)
            return iri if meaning.get("@type") == "@id" else {self.keyword("@id"): iri}
        implied = meaning.get("@language", self._language) or ""
        if (
            not self._expanded
            and not value.datatype
            and "@type" not in meaning
            and implied.lower() == value.language.lower()
        ):
            return value.value
        detail = (
            {"@language": value.language}
            if value.language
            else {"@type": value.datatype}
            if value.datatype
            else {}
        )
        return {self.keyword(key): part for key, part in (detail | {"@value": value.value}).items()}

    def node(self, subject: str, pairs: list[tuple[str, Value]]) -> dict[str, Any]:
        values: dict[str, list[Any]] = {}
        by_language: dict[str, dict[str, list[str]]] = {}
        for predicate, value in pairs:
            if predicate == TYPE:
                values.setdefault(self.keyword("@type"), []).append(self._term(str(value)))
                continue
            meaning = self._terms.get(key := self._term(predicate), {})
            if meaning.get("@container") == "@language" and isinstance(value, Text):
                by_language.setdefault(key, {}).setdefault(value.language or "@none", []).append(value.value)
            else:
                values.setdefault(key, []).append(self._value(value, meaning))
        maps = {
            key: {tag: self._one(texts) for tag, texts in tags.items()} for key, tags in by_language.items()
        }
        return (
            {self.keyword("@id"): self._short(subject)} | {k: self._one(v) for k, v in values.items()} | maps
        )

    def _one(self, values: list[Any]) -> Any:
        return values[0] if len(values) == 1 and not self._expanded else values
