"""Write a taxonomy afresh: as OWL classes in an .owl file, and as SKOS in any other."""

import json
from collections.abc import Iterator

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple

from taxograft.formats.iris import OWN_NAMESPACE, iri_of
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.terms import OWL, RDFS, SKOS, TYPE
from taxograft.taxonomy import Taxonomy

_SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".jsonld": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
}
_WHOLE = NamedNode(OWN_NAMESPACE.rstrip("/"))
_PREFIXES = {"skos": SKOS, "owl": OWL, "rdfs": RDFS, "rdf": terms.RDF, "taxonomy": OWN_NAMESPACE}


def serialize(taxonomy: Taxonomy, suffix: str, notes: list[str]) -> bytes:
    if any(iri_of(concept.id).startswith(OWN_NAMESPACE) for concept in taxonomy):
        notes.append(
            f"Ids became IRIs under {OWN_NAMESPACE}; put your own namespace in its place to publish them."
        )
    triples = (Triple(s, NamedNode(p), o) for s, p, o in _statements(taxonomy, as_classes=suffix == ".owl"))
    data = pyoxigraph.serialize(triples, format=_SYNTAXES[suffix], prefixes=_PREFIXES)
    assert data is not None
    if suffix == ".jsonld":
        data = json.dumps(json.loads(data), ensure_ascii=False, indent=2).encode()
    return data.rstrip() + b"\n"


def _statements(taxonomy: Taxonomy, as_classes: bool) -> Iterator[tuple[NamedNode, str, NamedNode | Literal]]:
    def node(id: str) -> NamedNode:
        return NamedNode(iri_of(id))

    def text(value: str, language: str = "") -> Literal:
        return Literal(value, language=language or taxonomy.language)

    # SKOS has no scopes, so a synonym that is not exact goes by OBO's property in either form.
    naming = {scope: predicate for predicate, scope in reversed(terms.SYNONYMS.items())}
    naming["label"] = RDFS + "label" if as_classes else SKOS + "prefLabel"

    roots = dict.fromkeys([] if as_classes else taxonomy.roots())
    yield _WHOLE, TYPE, NamedNode(OWL + "Ontology" if as_classes else SKOS + "ConceptScheme")
    yield from ((_WHOLE, terms.HAS_TOP_CONCEPT, node(root)) for root in roots)
    used = {naming[name.scope] for concept in taxonomy for name in concept.names if name.scope != "label"}
    used |= {terms.SOURCES[0] for concept in taxonomy if concept.sources}
    for predicate in sorted({*used, SKOS + "definition", terms.NOTATION}) if as_classes else ():
        yield NamedNode(predicate), TYPE, NamedNode(OWL + "AnnotationProperty")
    for concept in (*taxonomy, *taxonomy.deprecated):
        subject = node(concept.id)
        yield subject, TYPE, NamedNode(OWL + "Class" if as_classes else terms.CONCEPT)
        yield subject, naming["label"], text(concept.label)
        yield from ((subject, naming[name.scope], text(name.text, name.language)) for name in concept.names)
        yield from ((subject, SKOS + "definition", text(t, tag)) for tag, t in concept.other_definitions)
        yield from ((subject, terms.SOURCES[0], Literal(source)) for source in concept.sources)
        if concept.notation:
            yield subject, terms.NOTATION, Literal(concept.notation)
        if concept.definition:
            yield subject, SKOS + "definition", text(concept.definition)
        for parent in taxonomy.parents(concept.id):
            yield subject, terms.SUBCLASS_OF if as_classes else terms.BROADER, node(parent)
        if not as_classes:
            yield subject, terms.IN_SCHEME, _WHOLE
        if concept.id in roots:
            yield subject, terms.TOP_CONCEPT_OF, _WHOLE
        if concept.id not in taxonomy:
            yield subject, terms.DEPRECATED, Literal(True)
