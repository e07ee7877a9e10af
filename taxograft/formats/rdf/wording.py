"""The properties and language tags with which a file says things of its concepts."""

from collections.abc import Iterable, Sequence
from functools import cache

from taxograft.formats.conventions import commonest, sample
from taxograft.formats.details import is_noted, noted_text
from taxograft.formats.iris import OWN_NAMESPACE, iri_of, obo_curie
from taxograft.formats.languages import other_language
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.statements import Statements
from taxograft.formats.rdf.terms import Text, Value
from taxograft.taxonomy import Detail, Taxonomy
from taxograft.taxonomy.language import LANGUAGE_NAMES


class Wording:
    def __init__(self, statements: Statements, taxonomy: Taxonomy, tag: str, is_skos: bool) -> None:
        self._statements, self._tag = statements, tag
        self._ids = ids = sample([concept.id for concept in taxonomy])
        self._is_obo = not is_skos and all(map(obo_curie, ids[-1:]))
        usual = [p for p in terms.LABELS if 2 * sum(id in statements.of(p) for id in ids) > len(ids)]
        self.labels = usual or [terms.LABELS[0 if is_skos else 2]]
        is_xl = self.labels[0].startswith(terms.SKOSXL)
        skos, xl, obo = exact = [*terms.SYNONYMS][:3]
        meaning = terms.DEFINITIONS[0 if is_skos else 1 if self._is_obo else 3]
        self._properties = terms.OBO_PROPERTIES | {
            "exact": self._most_used(exact, xl if is_xl else obo if self._is_obo else skos),
            "definition": self._most_used(terms.DEFINITIONS, meaning),
            "source": self._most_used(terms.SOURCES, terms.SOURCES[-1 if self._is_obo else 0]),
        }
        synonyms = [text.value for id in ids for text in statements.texts(id, *terms.SYNONYMS)]
        self._is_noted = 2 * sum(map(is_noted, synonyms)) > len(synonyms)
        self._own_tag = cache(self._usual_tag)

    def said(self, detail: Detail) -> list[tuple[str, Value]]:
        """The statements for a detail, less their subject."""
        if detail.kind == "match":
            return [self._match(detail.text)]
        is_name = detail.kind not in ("definition", "source")
        if is_name and self._is_noted and detail.language in ("", *LANGUAGE_NAMES):
            predicate = self._properties["exact" if detail.kind == "label" else detail.kind]
            return [(predicate, Text(noted_text(detail), self._own_tag(predicate)))]
        predicates = self.labels if detail.kind == "label" else [self._properties[detail.kind]]
        return [(p, Text(detail.text, detail.language or self._own_tag(p))) for p in predicates]

    def _match(self, id: str) -> tuple[str, Value]:
        if not self._is_obo and not iri_of(id).startswith(OWN_NAMESPACE):
            return terms.SKOS + "exactMatch", iri_of(id)
        return self._properties["match"], Text(obo_curie(id) or id)

    def _most_used(self, predicates: Sequence[str], otherwise: str) -> str:
        used: Iterable[str] = (p for p in predicates for id in self._ids if id in self._statements.of(p))
        return commonest(used, otherwise)

    def _usual_tag(self, predicate: str) -> str:
        """A file may tag its labels and not its definitions."""
        tags = (text.language for id in self._ids for text in self._statements.texts(id, predicate))
        return commonest((tag for tag in tags if not other_language(tag, self._tag)), self._tag)
