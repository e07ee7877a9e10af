"""The RDF terms that taxonomies are made of, and statements as plain values."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from taxograft.formats import iris
from taxograft.taxonomy.concepts import Scope

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
OBO = iris.OBO
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
DCTERMS = "http://purl.org/dc/terms/"
DC = "http://purl.org/dc/elements/1.1/"

TYPE = RDF + "type"
CONCEPT = SKOS + "Concept"
BROADER = SKOS + "broader"
NARROWER = SKOS + "narrower"
IN_SCHEME = SKOS + "inScheme"
TOP_CONCEPT_OF = SKOS + "topConceptOf"
HAS_TOP_CONCEPT = SKOS + "hasTopConcept"
NOTATION = SKOS + "notation"
LITERAL_FORM = SKOSXL + "literalForm"
SUBCLASS_OF = RDFS + "subClassOf"
DEPRECATED = OWL + "deprecated"
DEPRECATED_CLASS = OWL + "DeprecatedClass"
CLASS_TYPES = (OWL + "Class", RDFS + "Class", DEPRECATED_CLASS)
BUILT_IN = (RDF, RDFS, OWL, XSD, SKOS, SKOSXL, OBO_IN_OWL)

# Each in order of preference.
LABELS = (SKOS + "prefLabel", SKOSXL + "prefLabel", RDFS + "label", DCTERMS + "title", DC + "title")
SYNONYMS: dict[str, Scope] = {
    SKOS + "altLabel": "exact",
    SKOSXL + "altLabel": "exact",
    OBO_IN_OWL + "hasExactSynonym": "exact",
    OBO_IN_OWL + "hasRelatedSynonym": "related",
    OBO_IN_OWL + "hasNarrowSynonym": "narrow",
    OBO_IN_OWL + "hasBroadSynonym": "broad",
    SKOS + "hiddenLabel": "exact",
    SKOSXL + "hiddenLabel": "exact",
}
DEFINITIONS = (
    SKOS + "definition",
    OBO + "IAO_0000115",
    DCTERMS + "description",
    RDFS + "comment",
    SKOS + "scopeNote",
)
SOURCES = (DCTERMS + "source", DCTERMS + "bibliographicCitation", DC + "source", OBO + "IAO_0000119")
OBO_PROPERTIES: dict[str, str] = {
    **{str(scope): predicate for predicate, scope in SYNONYMS.items() if predicate.startswith(OBO_IN_OWL)},
    "label": RDFS + "label",
    "definition": OBO + "IAO_0000115",
    "source": OBO + "IAO_0000119",
    "match": OBO_IN_OWL + "hasDbXref",
}
SHARED_WITH_SIBLINGS = (TYPE, IN_SCHEME, RDFS + "isDefinedBy", OBO_IN_OWL + "hasOBONamespace")
OWN_IDS = (NOTATION, OBO_IN_OWL + "id")

BASE = "file:///taxonomy"
"""What relative IRIs are resolved against, so that ids do not depend on where the file is."""
_LOCAL_NAME = re.compile(r"\w[\w-]*", re.ASCII)


class Text(NamedTuple):
    value: str
    language: str = ""
    datatype: str = ""


Value = str | Text
"""An IRI, or a literal."""
Descriptions = dict[str, list[tuple[str, Value]]]
"""Predicates and their values, by subject."""


def relative(iri: str) -> str:
    """As a file without a base of its own would give it."""
    return iri.removeprefix(BASE) if iri.startswith(BASE + "#") else iri.removeprefix("file:///")


def prefixed(iri: str, prefixes: Mapping[str, str]) -> tuple[str, str] | None:
    """The prefix and local name that abbreviate an IRI best."""
    names = ((prefix, iri[len(start) :]) for prefix, start in prefixes.items() if iri.startswith(start))
    usable = (name for name in names if _LOCAL_NAME.fullmatch(name[1]))
    return min(usable, key=lambda name: len(name[1]), default=None)
