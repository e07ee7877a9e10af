"""Find the concepts and their hierarchy among an RDF file's statements."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from taxograft.formats.builder import Builder, clean
from taxograft.formats.ids import commonest, sample, split_namespace
from taxograft.formats.languages import choose_language, same_language
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.statements import Statements, is_iri
from taxograft.formats.rdf.terms import Text
from taxograft.formats.roles import says_deprecated
from taxograft.taxonomy.labels import exact_key
from taxograft.taxonomy.problems import Problem

_NOT_CONCEPTS = {terms.SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")}
_OPAQUE = re.compile(r"\d{2}|^.?\d+$|^$")


class Concepts:
    """A file with both SKOS concepts and classes is read as the kind that has more edges."""

    def __init__(self, statements: Statements, language: str | None) -> None:
        self._statements = statements
        self._labels, self._synonyms, self._definitions = (
            [predicate for predicate in predicates if statements.of(predicate)]
            for predicates in (terms.LABELS, terms.SYNONYMS, terms.DEFINITIONS)
        )
        skos, classes = self._skos(), self._classes()
        self.is_skos = (len(skos[1]), len(skos[0])) >= (len(classes[1]), len(classes[0]))
        declared, edges = skos if self.is_skos else classes
        self.ids, namespace = self._own(declared, edges)
        self.language = self._choose_language(language)
        self.found = Builder()
        names = [_local_name(id) for id in sample(self.ids)]
        self._is_named = 2 * sum(not _OPAQUE.search(name) for name in names) > len(names)
        for id in self.ids:
            self._add(id)
        for parent, child in edges:
            if all(end in self.found or split_namespace(end)[0] == namespace for end in (parent, child)):
                self.found.link(parent, child)

    def _typed(self, *types: str) -> set[str]:
        return {subject for subject, type in self._statements.links(terms.TYPE) if type in types}

    def _skos(self) -> tuple[set[str], list[tuple[str, str]]]:
        links = self._statements.links
        edges = [(parent, child) for child, parent in links(terms.BROADER)] + links(terms.NARROWER)
        declared = self._typed(terms.CONCEPT) | self._statements.of(terms.TOP_CONCEPT_OF).keys()
        declared |= {top for _, top in links(terms.HAS_TOP_CONCEPT) if top in self._statements.subjects}
        others = self._typed(*_NOT_CONCEPTS) - declared
        return declared, [edge for edge in edges if others.isdisjoint(edge)]

    def _classes(self) -> tuple[set[str], list[tuple[str, str]]]:
        statements = self._statements
        edges = [(parent, child) for child, parent in statements.links(terms.SUBCLASS_OF)]
        # "A is a B that ..." puts A below B.
        for predicate in (terms.OWL + "equivalentClass", terms.SUBCLASS_OF):
            for child, expressions in statements.of(predicate).items():
                for expression in expressions:
                    for head in statements.values(str(expression), terms.OWL + "intersectionOf"):
                        named = (part for part in statements.members(head) if isinstance(part, str))
                        edges += ((part, child) for part in named if is_iri(part) and is_iri(child))
        edges = [edge for edge in edges if not any(end.startswith(terms.BUILT_IN) for end in edge)]
        declared = self._typed(*terms.CLASS_TYPES)
        below = {child for child, _ in statements.links(terms.SUBCLASS_OF)}
        if 2 * len(below & declared) > len(below):
            # Where classes are declared as such, a leaf declared as something else is an individual.
            parents = {parent for parent, _ in edges}
            individuals = (below & statements.of(terms.TYPE).keys()) - declared - parents
            below, edges = below - individuals, [edge for edge in edges if edge[1] not in individuals]
        return declared | below, edges

    def _own(self, declared: set[str], edges: list[tuple[str, str]]) -> tuple[list[str], str]:
        """The file's own concepts and their usual namespace, without what it merely mentions."""
        subjects = self._statements.subjects
        ends = dict.fromkeys(end for edge in edges for end in edge)
        candidates = [
            id
            for id in subjects
            if (id in declared or id in ends) and is_iri(id) and not id.startswith(terms.BUILT_IN)
        ]
        labelled = {id for predicate in self._labels for id in self._statements.of(predicate)}
        described = [id for id in candidates if id in labelled]
        namespace = commonest((split_namespace(id)[0] for id in sample(described or candidates)), "")
        if namespace == terms.OBO and described:
            # All OBO ontologies share this namespace, and each labels its own terms.
            return described, ""
        own = (
            [id for id in candidates if split_namespace(id)[0] == namespace]
            if candidates != described
            else described
        )
        if 2 * len(described) > len(own):
            kept = labelled | declared.intersection(own)
            return [id for id in candidates if id in kept], namespace
        # Where IRIs serve as names, a concept needs no statement of its own.
        kept = labelled | {child for _, child in edges}
        candidates += (end for end in ends if end not in subjects)
        return [id for id in candidates if id in kept or split_namespace(id)[0] == namespace], namespace

    def _choose_language(self, wanted: str | None) -> str | None:
        # Unlabelled concepts go by their IRIs' names, which may well be in the language asked for.
        tags = Counter(
            tag
            for id in self.ids
            for tag in {text.language for text in self._texts(id, self._labels)} or [""]
        )
        is_tagged = 2 * tags[""] < len(self.ids)
        return choose_language(tags, wanted) or (wanted.lower() if wanted and is_tagged else None)

    def _in_language(self, texts: list[Text]) -> list[str]:
        language = self.language or ""
        exact = [text.value for text in texts if text.language == language]
        if len(exact) == len(texts):
            return exact
        close = [
            t.value for t in texts if t.language != language and same_language(t.language, language or "en")
        ]
        return exact + close + [text.value for text in texts if language and not text.language]

    def _texts(self, id: str, predicates: list[str]) -> list[Text]:
        return [text for predicate in predicates for text in self._statements.texts(id, predicate)]

    def _add(self, id: str) -> None:
        labels = self._texts(id, self._labels)
        name = [_local_name(id)] if self._is_named else []
        own = self._in_language(labels)
        label = next(filter(None, map(clean, chain(own, name, _english_first(labels)))), "")
        is_deprecated = self._is_deprecated(id)
        if not label and not is_deprecated:
            self.found.problems.append(Problem("no label", f"{id} has no label", (id,)))
        # People know a class by its IRI's name as well.
        aliases = [alias for alias in name if not self.is_skos and exact_key(alias) != exact_key(label)]
        self.found.add(
            id,
            label or _local_name(id) or id,
            [*self._in_language(self._texts(id, self._synonyms)), *own[1:], *aliases],
            next(iter(self._in_language(self._texts(id, self._definitions))), ""),
            is_deprecated,
        )

    def _is_deprecated(self, id: str) -> bool:
        return terms.DEPRECATED_CLASS in self._statements.values(id, terms.TYPE) or any(
            says_deprecated("deprecated", flag.value) for flag in self._statements.texts(id, terms.DEPRECATED)
        )


def _english_first(texts: list[Text]) -> Iterator[str]:
    yield from (text.value for text in sorted(texts, key=lambda text: not same_language(text.language, "en")))


def _local_name(iri: str) -> str:
    return clean(unquote(split_namespace(iri.rstrip("/"))[1]))
