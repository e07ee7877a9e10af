"""Write extracted triples as JSON, a table or Turtle."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.files import check_writable, write_atomically
from taxograft.formats.iris import OWN_NAMESPACE, iri_of
from taxograft.formats.tables.rows import write_rows
from taxograft.taxonomy.triples import INSTANCE_OF, IS_A, Triple, relation_key

_SUFFIXES = (".json", ".csv", ".tsv", ".xlsx", ".ttl")
_COLUMNS = (
    "subject",
    "relation",
    "object",
    "document",
    "quote",
    "inferred",
    "score",
    "subject_id",
    "object_id",
)


def check_triples_output(out: Path) -> None:
    if out.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot write triples to {out}. Give a name that ends in {', '.join(_SUFFIXES)}.")
    check_writable(out)


def write_triples(
    out: Path,
    kept: Sequence[Triple],
    dropped: Sequence[Triple] = (),
    like: Path | None = None,
    terms: Sequence[Any] = (),
) -> None:
    """Only JSON lists the dropped ones, and the terms."""
    check_triples_output(out)
    if out.suffix.lower() == ".json":
        lists = {"triples": [t.to_json() for t in kept], "dropped": [t.to_json() for t in dropped]}
        write_json(out, lists | ({"terms": list(terms)} if terms else {}), like)
    elif out.suffix.lower() == ".ttl":
        write_atomically(out, _turtle(kept), like)
    else:
        write_rows(
            out, [_COLUMNS, *([_cell(getattr(triple, name)) for name in _COLUMNS] for triple in kept)], like
        )


def write_json(out: Path, data: Any, like: Path | None = None) -> None:
    write_atomically(
        out, json.dumps(data, ensure_ascii=False, indent=1).encode(errors="replace") + b"\n", like
    )


def _cell(value: Any) -> Any:
    return "".join(c if c >= " " or c in "\n\t" else " " for c in value) if isinstance(value, str) else value


def _turtle(triples: Sequence[Triple]) -> bytes:
    """Each link, and beside it an rdf:Statement with the evidence."""
    import pyoxigraph
    from pyoxigraph import BlankNode, Literal, NamedNode

    from taxograft.formats.rdf.terms import DCTERMS, RDF, RDFS, TYPE

    standard = {IS_A: RDFS + "subClassOf", INSTANCE_OF: TYPE}
    own = OWN_NAMESPACE + "property/"

    def statements() -> Iterator[tuple[Any, str, Any]]:
        for number, triple in enumerate(triples):
            subject, other = (
                NamedNode(iri_of(id or f"name:{label}"))
                for id, label in ((triple.subject_id, triple.subject), (triple.object_id, triple.object))
            )
            key = relation_key(triple.relation)
            relation = standard.get(key) or iri_of(f"relation:{key}")
            yield subject, RDFS + "label", Literal(triple.subject)
            yield subject, relation, other
            yield other, RDFS + "label", Literal(triple.object)
            evidence = BlankNode(f"evidence{number}")
            yield evidence, TYPE, NamedNode(RDF + "Statement")
            yield evidence, RDF + "subject", subject
            yield evidence, RDF + "predicate", NamedNode(relation)
            yield evidence, RDF + "object", other
            yield evidence, DCTERMS + "source", Literal(triple.document)
            yield (
                (evidence, own + "inferred", Literal(True))
                if triple.inferred
                else (evidence, own + "quote", Literal(triple.quote))
            )

    distinct = dict.fromkeys(pyoxigraph.Triple(s, NamedNode(p), o) for s, p, o in statements())
    prefixes = {"rdf": RDF, "rdfs": RDFS, "dcterms": DCTERMS, "property": own}
    return pyoxigraph.serialize(distinct, format=pyoxigraph.RdfFormat.TURTLE, prefixes=prefixes) or b""
