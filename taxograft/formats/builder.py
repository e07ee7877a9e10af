"""Collect what a reader finds, in any order, into a taxonomy."""

import re
import unicodedata
from collections.abc import Collection

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import MAX_CONCEPTS, MAX_DEPTH
from taxograft.taxonomy import Concept, Name, Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.problems import Problem

TOO_DEEP = f"the hierarchy is more than {MAX_DEPTH} levels deep, which is the limit."
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ud800-\udfff\ufeff\ufffe\uffff]")


def clean(text: str) -> str:
    """On one line, single-spaced, and without the invisible characters that pasting leaves."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNWRITABLE.sub("", text))
    return " ".join(text.split())


def path_id(parent: str | None, label: str) -> str:
    """The id of a concept that is known only by its place."""
    label = label.replace(PATH_SEPARATOR, r" \> ")
    return label if parent is None else parent + PATH_SEPARATOR + label


def _distinct(names: Collection[Name], label: str) -> tuple[Name, ...]:
    """Clean, and each once. A language has one label; any further one is a synonym."""
    kept: dict[tuple[str, str], Name] = {}
    labelled = {""}
    for name in names:
        text, scope, tag = clean(name.text), name.scope, name.language
        if text and (tag or text != label) and (text, tag) not in kept:
            kept[text, tag] = Name(text, "exact" if scope == "label" and tag in labelled else scope, tag)
            labelled.add(tag if scope == "label" else "")
    return tuple(kept.values())


class Builder:
    def __init__(self) -> None:
        self.concepts: dict[str, Concept] = {}
        self.deprecated: dict[str, Concept] = {}
        self.edges: list[tuple[str, str]] = []
        self.problems: list[Problem] = []

    def __contains__(self, id: str) -> bool:
        return id in self.concepts or id in self.deprecated

    def add(
        self,
        id: str,
        label: str,
        names: Collection[Name] = (),
        definition: str = "",
        deprecated: bool = False,
        other_definitions: Collection[tuple[str, str]] = (),
        notation: str = "",
        sources: Collection[str] = (),
    ) -> None:
        """`label` is already clean. A concept may be given again, as when it has a row per parent."""
        shelf = self.deprecated if deprecated else self.concepts
        if known := shelf.get(id):
            if label != known.label:
                self._report_clash(known, label)
            label, names = known.label, (*known.names, *names)
            definition, notation = known.definition or definition, known.notation or notation
            other_definitions, sources = (
                known.other_definitions or other_definitions,
                known.sources or sources,
            )
        elif len(shelf) >= MAX_CONCEPTS:
            raise BadFileError(f"there are more than {MAX_CONCEPTS:,} concepts, which is the limit.")
        shelf[id] = Concept(
            id,
            label,
            _distinct(names, label) if names else (),
            definition and clean(definition),
            tuple((tag, clean(text)) for tag, text in other_definitions) if other_definitions else (),
            notation and clean(notation),
            tuple(map(clean, sources)) if sources else (),
        )

    def link(self, parent: str, child: str) -> None:
        self.edges.append((parent, child))

    def report_repeat(self, id: str, label: str) -> None:
        self.problems.append(Problem("duplicate siblings", f'"{label}" is listed again in one place', (id,)))

    def finish(self, language: str | None) -> Taxonomy:
        for id in self.deprecated:
            self.concepts.pop(id, None)
        edges = []
        for edge in self.edges:
            if edge[0] in self.concepts and edge[1] in self.concepts:
                edges.append(edge)
            else:
                self._report_loose_end(*edge)
        taxonomy = Taxonomy(
            self.concepts.values(), edges, language=language, deprecated=self.deprecated.values()
        )
        if not taxonomy:
            raise BadFileError("there are no concepts in it. Give a taxonomy with at least one.")
        if taxonomy.depth() > MAX_DEPTH:
            raise BadFileError(TOO_DEEP)
        return taxonomy

    def _report_clash(self, known: Concept, label: str) -> None:
        message = f'{known.id} is the id of both "{known.label}" and "{label}"; the first is used'
        self.problems.append(Problem("duplicate id", message, (known.id,)))

    def _report_loose_end(self, parent: str, child: str) -> None:
        if child in self.concepts:
            state = "is deprecated" if parent in self.deprecated else "is not in the file"
            message = f'"{self.concepts[child].label}" has the parent {parent}, which {state}'
            self.problems.append(Problem("missing parent", message, (child,)))
        elif parent in self.concepts and child not in self.deprecated:
            message = f'"{self.concepts[parent].label}" has the child {child}, which is not in the file'
            self.problems.append(Problem("missing child", message, (parent,)))
