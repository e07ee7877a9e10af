"""Find the concepts and their hierarchy among an RDF file's statements."""

import re
from collections import Counter
from urllib.parse import unquote

from taxograft.formats.builder import Builder, clean
from taxograft.formats.conventions import commonest, sample
from taxograft.formats.details import noted_name
from taxograft.formats.iris import split_namespace
from taxograft.formats.languages import choose_language, other_language, same_language
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.statements import Statements, is_iri
from taxograft.formats.rdf.terms import Text
from taxograft.formats.roles import says_deprecated
from taxograft.taxonomy.concepts import Name, Scope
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
        self._sources = [predicate for predicate in terms.SOURCES if statements.of(predicate)]
        self._has_notations = bool(statements.of(terms.NOTATION))
        skos, classes = self._skos(), self._classes()
        self.is_skos = (len(skos[1]), len(skos[0])) >= (len(classes[1]), len(classes[0]))
        declared, edges = skos if self.is_skos else classes
        self.ids, namespace = self._own(declared, edges)
        names = [_local_name(id) for id in sample(self.ids)]
        self._is_named = 2 * sum(not _OPAQUE.search(name) for name in names) > len(names)
        by_names = None if language else self._language_of_names()
        self.language = by_names or self._choose_language(language)
        self.found = Builder()
        deprecated, own = self._deprecated(), set(self.ids)
        for id in self.ids:
            self._add(id, id in deprecated)
        for edge in edges:
            if own.issuperset(edge) or all(
                end in own or split_namespace(end)[0] == namespace for end in edge
            ):
                self.found.link(*edge)

    def _skos(self) -> tuple[set[str], list[tuple[str, str]]]:
        links = self._statements.links
        edges = [(parent, child) for child, parent in links(terms.BROADER)] + links(terms.NARROWER)
        declared = self._statements.typed(terms.CONCEPT) | self._statements.of(terms.TOP_CONCEPT_OF).keys()
        declared |= {top for _, top in links(terms.HAS_TOP_CONCEPT) if top in self._statements.subjects}
        others = self._statements.typed(*_NOT_CONCEPTS) - declared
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
        declared = self._statements.typed(*terms.CLASS_TYPES)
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

    def _language_of_names(self) -> str | None:
        """That of the definitions, where IRIs are the names and the labels only translate them."""
        if not self._is_named:
            return None
        ids, texts = sample(self.ids), self._statements.texts
        explained = commonest((text.language for id in ids for text in texts(id, *self._definitions)), "")
        if not explained:
            return None
        labels = {id: found for id in ids if (found := texts(id, *self._labels))}
        translated = sum(
            all(
                label.language
                and not same_language(label.language, explained)
                and exact_key(label.value) != exact_key(_local_name(id))
                for label in found
            )
            for id, found in labels.items()
        )
        return explained if 2 * translated > len(labels) else None

    def _choose_language(self, wanted: str | None) -> str | None:
        # Unlabelled concepts go by their IRIs' names, which may well be in the language asked for.
        tags = Counter(
            tag
            for id in self.ids
            for tag in {text.language for text in self._statements.texts(id, *self._labels)} or [""]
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

    def _add(self, id: str, is_deprecated: bool) -> None:
        texts = self._statements.texts
        labels = texts(id, *self._labels)
        names = self._in_language(labels)
        label = clean(names[0]) if names else ""
        others = self._names(labels, "label") if len(labels) > bool(names) else []
        for predicate in self._synonyms:
            synonyms = self._names(texts(id, predicate), terms.SYNONYMS[predicate])
            others += (noted_name(name, self.language) for name in synonyms)
        if self._is_named and not label:
            label = _local_name(id)
        elif self._is_named and not self.is_skos and exact_key(name := _local_name(id)) != exact_key(label):
            # People know a class by its IRI's name as well.
            others.append(Name(name))
        label = label or next(filter(None, map(clean, _english_first(labels))), "")
        if not label and not is_deprecated:
            self.found.problems.append(Problem("no label", f"{id} has no label", (id,)))
        definition, notation = "", ""
        translated: dict[str, str] = {}
        if definitions := self._definitions and texts(id, *self._definitions):
            definition = next(iter(self._in_language(definitions)), "")
            for text in definitions:
                translated.setdefault(other_language(text.language, self.language), text.value)
            translated.pop("", None)
        if self._has_notations:
            notation = next((text.value for text in texts(id, terms.NOTATION)), "")
        label = label or _local_name(id) or id
        cited = (value for predicate in self._sources for value in self._statements.values(id, predicate))
        sources = [v.value if isinstance(v, Text) else v for v in cited if isinstance(v, Text) or is_iri(v)]
        self.found.add(id, label, others, definition, is_deprecated, translated.items(), notation, sources)

    def _names(self, texts: list[Text], scope: Scope) -> list[Name]:
        return [Name(text.value, scope, other_language(text.language, self.language)) for text in texts]

    def _deprecated(self) -> set[str]:
        return self._statements.typed(terms.DEPRECATED_CLASS) | {
            id
            for id in self._statements.of(terms.DEPRECATED)
            for flag in self._statements.texts(id, terms.DEPRECATED)
            if says_deprecated("deprecated", flag.value)
        }


def _english_first(texts: list[Text]) -> list[str]:
    return [text.value for text in sorted(texts, key=lambda text: not same_language(text.language, "en"))]


def _local_name(iri: str) -> str:
    return clean(unquote(split_namespace(iri.rstrip("/"))[1]))
