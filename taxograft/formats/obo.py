"""OBO flat files. The hierarchy is `is_a`."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import Builder, clean
from taxograft.formats.conventions import commonest
from taxograft.formats.derived import note_unfilled
from taxograft.formats.details import SCOPES, is_noted, noted_name, noted_text
from taxograft.formats.iris import OBO, in_own_space, note_foreign_ids, obo_curie
from taxograft.formats.rdf.terms import DCTERMS, Value
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.text_file import TextFile
from taxograft.taxonomy import Detail, Name
from taxograft.taxonomy.details import DRAFTED, NAME_KINDS, Field

_TAG = re.compile(r"[\w-]+")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_COMMENT = re.compile(r"((?:[^\\!]|\\.)*?)(?:\s\{[\w:/.#-]+\s*=.*\})?\s*(?:(?<!\S)!.*)?")
_REFERENCE = re.compile(r'((?:[^\\\s,\]"]|\\.)+)(?:\s+"((?:[^"\\]|\\.)*)")?|\].*')
_ID = re.compile(r"[A-Za-z][\w.-]*:[^\s\"{}!]+")
_OURS = "taxograft:"
"""A reference needs an id. A source in words stands as the description of one of ours."""
_ESCAPES = {"n": " ", "t": " ", "W": " "}


@dataclass(slots=True)
class _Term:
    line: int
    id: str = ""
    name: str = ""
    namespace: str = ""
    definition: str = ""
    sources: tuple[str, ...] = ()
    obsolete: bool = False
    synonyms: list[Name] = field(default_factory=list)
    synonym_types: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    synonyms_after: int = 0
    """The line that a new synonym follows, by the format's order of tags."""


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text


def _unquoted(value: str) -> str:
    """Without its trailing qualifiers and comment."""
    if ("!" in value or "{" in value) and (found := _COMMENT.fullmatch(value)):
        value = found[1]
    return clean(_unescaped(value))


def _escaped(text: str) -> str:
    return re.sub(r'[\\!{}]|^"', r"\\\g<0>", text)


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _references(text: str) -> tuple[str, ...]:
    """Those of a list in brackets."""
    found = _REFERENCE.findall(text.partition("[")[2])
    return tuple(_unescaped(words if id.startswith(_OURS) else id) for id, words in found if id)


def _reference(source: str) -> str:
    if _ID.fullmatch(source):
        return re.sub(r"[\\,\[\]]", r"\\\g<0>", source)
    return f"{_OURS}{'draft' if source.startswith(DRAFTED) else 'source'} {_quoted(source)}"


class Obo(Source):
    format = "an OBO ontology"
    holds_synonyms = True
    holds_more = True

    def __init__(self, given: GivenFile, file: TextFile) -> None:
        self._file = file
        self._reserved: set[str] = set()
        self._end = 0
        self._ontologies: list[str] = []
        self._id_spaces: dict[str, str] = {}
        terms = self._read_terms()
        found = Builder()
        for term in terms:
            if not term.id:
                raise BadFileError("this term has no id. Give it one.", term.line + 1)
            # A stanza without a name only mentions a term of another ontology, or adds to one of this.
            if term.name or term.obsolete:
                names = term.synonyms and [noted_name(name, given.language) for name in term.synonyms]
                found.add(
                    term.id, term.name or term.id, names, term.definition, term.obsolete, sources=term.sources
                )
        self._terms = {term.id: term for term in terms if term.name}
        prefixes = {id.partition(":")[0] for id in found.concepts}
        for term in terms:
            for parent in term.parents:
                self._reserved.add(parent)
                if term.id in found and parent.partition(":")[0] in prefixes | {parent}:
                    found.link(parent, term.id)
        super().__init__(given, found)
        prefixes |= {id.partition(":")[0] for id in found.deprecated}
        self.prefixes = {prefix: f"{OBO}{prefix}_" for prefix in prefixes} | self._id_spaces

    def _read_terms(self) -> list[_Term]:
        terms: list[_Term] = []
        term = None
        for number, line in enumerate(map(str.strip, self._file.lines())):
            if not line or line[0] == "!":
                continue
            tag, colon, value = line.partition(":")
            if line[0] == "[" and "]" in line:
                term = _Term(number) if line[1:].partition("]")[0].lower() == "term" else None
                terms += [term] if term else []
            elif not colon or not _TAG.fullmatch(tag):
                raise BadFileError(
                    f'"{line[:40]}" is neither "tag: value" nor a heading like [Term].', number + 1
                )
            elif tag in ("id", "alt_id"):
                self._reserved.add(_unquoted(value))
            elif tag == "ontology":
                self._ontologies.append(name if ":" in (name := _unquoted(value)) else OBO + name)
            elif tag == "idspace" and len(parts := _unquoted(value).split()) > 1:
                self._id_spaces[parts[0]] = parts[1]
            if term:
                self._end = number
                self._read_clause(term, tag, value.strip(), number)
        return terms

    @staticmethod
    def _read_clause(term: _Term, tag: str, value: str, number: int) -> None:
        if tag == "is_a":
            term.parents.append(_unquoted(value))
            return
        if tag in ("id", "name", "namespace"):
            setattr(term, tag, _unquoted(value))
        elif tag == "def" or tag.endswith("synonym"):
            if not (quoted := _QUOTED.match(value)):
                raise BadFileError(f"the text of this {tag} must be in quotation marks.", number + 1)
            if tag == "def":
                term.definition, term.sources = _unescaped(quoted[1]), _references(value[quoted.end() :])
            else:
                said = re.split("[ _]", tag if "_" in tag else value[quoted.end() :].strip())[0]
                term.synonyms.append(Name(_unescaped(quoted[1]), SCOPES.get(said.lower(), "related")))
                term.synonym_types.append("".join(value[quoted.end() :].partition("[")[0].split()[1:2]))
        elif tag not in ("alt_id", "comment", "subset"):
            term.obsolete |= tag == "is_obsolete" and value.startswith("true")
            return
        term.synonyms_after = number

    def own_ids(self) -> list[str]:
        ids = super().own_ids()
        return in_own_space(ids, self._ontologies) or ids

    def reserved_ids(self) -> set[str]:
        return self._reserved

    def holds(self, field: Field) -> bool:
        """OBO has no languages, so only those that the file's own synonyms mark."""
        return not field.language or (field.kind in NAME_KINDS and field.language in self._synonym_forms)

    @cached_property
    def _synonym_forms(self) -> dict[str, tuple[bool, str]]:
        """By language: whether a synonym's text ends in a note, and its type."""
        forms: dict[str, list[tuple[bool, str]]] = {"": []}
        for term in self._terms.values():
            for name, type in zip(term.synonyms, term.synonym_types, strict=True):
                language = noted_name(name, self.given.language).language
                forms.setdefault(language, []).append((is_noted(name.text), type if language else ""))
        return {language: commonest(found, (False, "")) for language, found in forms.items()}

    def annotations(self, detail: Detail) -> list[tuple[str, Value]]:
        if detail.kind in NAME_KINDS and self._synonym_forms.get(detail.language, (False,))[0]:
            detail = Detail("exact" if detail.kind == "label" else detail.kind, noted_text(detail))
        return super().annotations(detail)

    def _synonym(self, name: Detail) -> str:
        has_note, type = self._synonym_forms[name.language]
        scope = "EXACT" if name.kind == "label" else name.kind.upper()
        parts = _quoted(noted_text(name) if has_note else name.text), scope, type
        return f"synonym: {' '.join(filter(None, parts))} [{f'{_OURS}draft' * bool(name.drafted_by)}]"

    def _clauses(self, details: list[Detail]) -> list[str]:
        """In the format's order of tags."""
        sources = [detail.text for detail in details if detail.kind == "source"]
        references = ", ".join(map(_reference, sources))
        definitions = [f"def: {_quoted(d.text)} [{references}]" for d in details if d.kind == "definition"]
        return [
            *definitions,
            *(self._synonym(detail) for detail in details if detail.kind in NAME_KINDS),
            *(f"xref: {_reference(obo_curie(d.text) or d.text)}" for d in details if d.kind == "match"),
            *(
                f"property_value: {DCTERMS}source {_quoted(text)} xsd:string"
                for text in sources
                if not definitions
            ),
        ]

    def extended(self, change: Change) -> bytes:
        def synonyms(id: str) -> list[Detail]:
            return [Detail("exact", name) for name in change.synonyms.get(id, ())]

        grown = change.taxonomy
        after = {self._terms[id].synonyms_after: self._clauses(synonyms(id)) for id in change.old_synonyms()}
        namespaces = {id: term.namespace for id, term in self._terms.items()}
        for id, parent in change.new.items():
            namespace = namespaces[id] = namespaces[parent]
            after.setdefault(self._end, []).extend(
                [
                    "",
                    "[Term]",
                    f"id: {id}",
                    f"name: {_escaped(grown.label(id))}",
                    *([f"namespace: {namespace}"] if namespace else []),
                    *self._clauses([*change.details.get(id, ()), *synonyms(id)]),
                    f"is_a: {parent} ! {grown.label(parent)}",
                ]
            )
        coined = [id for id in change.new if id.partition(":")[0] not in self._id_spaces]
        note_foreign_ids(coined, self._ontologies, change.notes)
        if any(not grown[id].definition for id in change.new) and 2 * sum(
            bool(concept.definition) for concept in self.taxonomy
        ) > len(self.taxonomy):
            note_unfilled(["def"], change.notes)
        return self._file.edited(self._file.insertions(after))
