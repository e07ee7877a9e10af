"""A taxonomy in an RDF file."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count

from pyoxigraph import RdfFormat

from taxograft.formats.conventions import commonest, sample
from taxograft.formats.derived import learn_rule, note_unfilled
from taxograft.formats.iris import in_own_space, note_foreign_ids
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.concepts import Concepts
from taxograft.formats.rdf.functional_text import add_to_functional
from taxograft.formats.rdf.jsonld_text import add_to_jsonld
from taxograft.formats.rdf.statements import Statements, is_iri, syntax_of
from taxograft.formats.rdf.terms import Descriptions, Text, Value
from taxograft.formats.rdf.turtle_text import add_to_ntriples, add_to_turtle
from taxograft.formats.rdf.wording import Wording
from taxograft.formats.rdf.xml_text import add_to_xml
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.text_file import TextFile
from taxograft.taxonomy import Detail, Taxonomy
from taxograft.taxonomy.details import Field, in_order


class Vocabulary(Source):
    holds_synonyms = True
    holds_more = True

    def __init__(self, given: GivenFile, file: TextFile) -> None:
        self._file = file
        self._syntax = syntax_of(file.text, given.path.suffix.lower())
        self._statements = Statements(file, self._syntax)
        concepts = Concepts(self._statements, given.language)
        self._tag, self._is_skos = concepts.language or "", concepts.is_skos
        super().__init__(given, concepts.found, concepts.language)
        self._mentioned = {end for edge in concepts.found.edges for end in edge if end not in self.taxonomy}
        self.format = f"{'SKOS' if self._is_skos else 'a class hierarchy'} in {self._statements.syntax_name}"
        self.prefixes = self._statements.prefixes
        self.hierarchy_property = "skos:broader" if self._is_skos else "rdfs:subClassOf"

    def own_ids(self) -> list[str]:
        ids = super().own_ids()
        return in_own_space(ids, sorted(self._statements.typed(terms.OWL + "Ontology"))) or ids

    def reserved_ids(self) -> set[str]:
        return self._mentioned | self._statements.subjects.keys()

    def holds(self, field: Field) -> bool:
        return True

    def annotations(self, detail: Detail) -> list[tuple[str, Value]]:
        return self._wording.said(detail)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._statements, self.taxonomy, self._tag, self._is_skos)

    def extended(self, change: Change) -> bytes:
        descriptions = self._describe(change)
        if not self._is_skos:
            note_foreign_ids(change.new, sorted(self._statements.typed(terms.OWL + "Ontology")), change.notes)
        if self._statements.is_functional:
            return add_to_functional(self._file, descriptions, self._statements.prefixes)
        if self._syntax == RdfFormat.RDF_XML:
            return add_to_xml(self._file, descriptions)
        if self._syntax == RdfFormat.JSON_LD:
            return add_to_jsonld(self._file, descriptions, self._statements.prefixes)
        if self._syntax == RdfFormat.N_TRIPLES:
            return add_to_ntriples(self._file, descriptions)
        return add_to_turtle(self._file, descriptions, self._statements.prefixes)

    def _describe(self, change: Change) -> Descriptions:
        statements, grown = self._statements, change.taxonomy
        old = sample([concept.id for concept in self.taxonomy])
        below = [id for id in old if self.taxonomy.parents(id)]
        upward = terms.BROADER if self._is_skos else terms.SUBCLASS_OF
        edges = sum(1 for _ in self.taxonomy.edges())
        says_narrower = self._is_skos and 2 * len(statements.links(terms.NARROWER)) > edges
        says_upward = not says_narrower or self._most(below, upward)
        wording = self._wording
        codes = {
            predicate: self._code_rule(grown, predicate) for predicate in self._usual(old, terms.OWN_IDS)
        }
        undefined = any(not grown[id].definition for id in change.new)
        unfilled = dict.fromkeys(self._usual(old, terms.DEFINITIONS[:2]) if undefined else ())
        # Some thesauri call every concept a top one.
        alike = terms.SHARED_WITH_SIBLINGS + (terms.TOP_CONCEPT_OF,) * self._most(below, terms.TOP_CONCEPT_OF)

        descriptions: Descriptions = {}
        shared: dict[str, list[tuple[str, Value]]] = {}
        for id, parent in change.new.items():
            if parent not in shared:
                shared[parent] = self._shared(parent, alike)
            shared[id] = shared[parent]
            descriptions[id] = [entry for entry in shared[id] if entry[0] == terms.TYPE]
            said: list[tuple[str, Value]] = [(p, Text(grown.label(id), self._tag)) for p in wording.labels]
            details = change.details.get(id, [])
            for field in in_order(detail.field for detail in details):
                said += (pair for detail in details if detail.field == field for pair in wording.said(detail))
            self._state(descriptions, id, said)
            descriptions[id] += [(upward, parent)] * says_upward
            descriptions[id] += (entry for entry in shared[id] if entry[0] != terms.TYPE)
            for predicate, rule in codes.items():
                if code := rule(id):
                    descriptions[id].append((predicate, code))
                else:
                    unfilled[predicate] = None
            if says_narrower:
                descriptions.setdefault(parent, []).append((terms.NARROWER, id))
        for id, names in change.synonyms.items():
            for name in names:
                self._state(descriptions, id, wording.said(Detail("exact", name)))
        note_unfilled([":".join(terms.prefixed(p, self.prefixes) or [p]) for p in unfilled], change.notes)
        return descriptions

    def _most(self, ids: Sequence[str], predicate: str) -> bool:
        return 2 * sum(id in self._statements.of(predicate) for id in ids) > len(ids)

    def _usual(self, ids: Sequence[str], predicates: tuple[str, ...]) -> list[str]:
        return [predicate for predicate in predicates if self._most(ids, predicate)]

    def _shared(self, parent: str, predicates: Sequence[str]) -> list[tuple[str, Value]]:
        """The types, schemes and the like that most of a parent's children have, or else the parent."""
        models = self.taxonomy.children(parent) or [parent]
        said = Counter(
            (predicate, value)
            for id in models
            for predicate in predicates
            for value in dict.fromkeys(self._statements.values(id, predicate))
            if isinstance(value, Text) or is_iri(value)
        )
        shared = [entry for entry, times in said.items() if 2 * times > len(models)]
        if not any(predicate == terms.TYPE for predicate, _ in shared):
            shared.insert(0, (terms.TYPE, terms.CONCEPT if self._is_skos else terms.OWL + "Class"))
        if not any(predicate == terms.IN_SCHEME for predicate, _ in shared) and self._statements.of(
            terms.IN_SCHEME
        ):
            shared += ((terms.IN_SCHEME, s) for s in self._statements.values(parent, terms.TOP_CONCEPT_OF))
        return shared

    def _state(self, descriptions: Descriptions, id: str, said: list[tuple[str, Value]]) -> None:
        """A name in SKOS-XL is a resource of its own."""
        for predicate, value in said:
            if predicate.startswith(terms.SKOSXL):
                label = next(
                    iri
                    for iri in _label_iris(id)
                    if iri not in descriptions and iri not in self._statements.subjects
                )
                descriptions[label] = [(terms.TYPE, terms.SKOSXL + "Label"), (terms.LITERAL_FORM, value)]
                value = label
            descriptions.setdefault(id, []).append((predicate, value))

    def _code_rule(self, grown: Taxonomy, predicate: str) -> Callable[[str], Text | None]:
        old = {c.id: text for c in self.taxonomy for text in self._statements.texts(c.id, predicate)[:1]}
        rule = learn_rule(grown, {id: text.value for id, text in old.items()}, "notation")
        datatype = commonest((text.datatype for text in old.values()), "")
        return lambda id: Text(str(code), datatype=datatype) if rule and (code := rule(id)) else None


def _label_iris(id: str) -> Iterator[str]:
    return (f"{id}-label-{number}" for number in count(1))
