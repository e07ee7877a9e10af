"""OBO flat files. The hierarchy is `is_a`."""

import re
from dataclasses import dataclass, field

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import Builder, clean
from taxograft.formats.derived import note_unfilled
from taxograft.formats.details import SCOPES, noted_name
from taxograft.formats.iris import OBO, in_own_space, note_foreign_ids
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.text_file import TextFile
from taxograft.taxonomy import Name

_TAG = re.compile(r"[\w-]+")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_COMMENT = re.compile(r"((?:[^\\!]|\\.)*?)(?:\s\{[\w:/.#-]+\s*=.*\})?\s*(?:(?<!\S)!.*)?")
_ESCAPES = {"n": " ", "t": " ", "W": " "}


@dataclass(slots=True)
class _Term:
    line: int
    id: str = ""
    name: str = ""
    namespace: str = ""
    definition: str = ""
    obsolete: bool = False
    synonyms: list[Name] = field(default_factory=list)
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
                found.add(term.id, term.name or term.id, names, term.definition, term.obsolete)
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
                term.definition = _unescaped(quoted[1])
            else:
                said = re.split("[ _]", tag if "_" in tag else value[quoted.end() :].strip())[0]
                term.synonyms.append(Name(_unescaped(quoted[1]), SCOPES.get(said.lower(), "related")))
        elif tag not in ("alt_id", "comment", "subset"):
            term.obsolete |= tag == "is_obsolete" and value.startswith("true")
            return
        term.synonyms_after = number

    def own_ids(self) -> list[str]:
        ids = super().own_ids()
        return in_own_space(ids, self._ontologies) or ids

    def reserved_ids(self) -> set[str]:
        return self._reserved

    def extended(self, change: Change) -> bytes:
        def synonym_lines(id: str) -> list[str]:
            texts = (re.sub(r'["\\]', r"\\\g<0>", name) for name in change.synonyms.get(id, ()))
            return [f'synonym: "{text}" EXACT []' for text in texts]

        grown = change.taxonomy
        after = {self._terms[id].synonyms_after: synonym_lines(id) for id in change.old_synonyms()}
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
                    *synonym_lines(id),
                    f"is_a: {parent} ! {grown.label(parent)}",
                ]
            )
        coined = [id for id in change.new if id.partition(":")[0] not in self._id_spaces]
        note_foreign_ids(coined, self._ontologies, change.notes)
        if change.new and 2 * sum(bool(concept.definition) for concept in self.taxonomy) > len(self.taxonomy):
            note_unfilled(["def"], change.notes)
        return self._file.edited(self._file.insertions(after))
