"""IRIs for ids of any kind."""

import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote

OWN_NAMESPACE = "https://example.org/taxonomy/"
"""For ids that have none. The domain is reserved for placeholders."""
_NOT_IN_IRI = re.compile(r'[\s<>"{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})')
OBO = "http://purl.obolibrary.org/obo/"
_OBO_ID = re.compile(r"([A-Za-z][A-Za-z0-9]*):([A-Z]?[0-9]+)")
_OBO_IRI = re.compile(rf"{re.escape(OBO)}([A-Za-z][A-Za-z0-9]*)_(\w+)")


def iri_of(id: str, prefixes: Mapping[str, str] | None = None) -> str:
    prefix, _, name = id.partition(":")
    if id.startswith(("http://", "https://", "urn:", "file:///")):
        iri = id
    elif name and prefixes and prefix in prefixes:
        iri = prefixes[prefix] + name
    else:
        iri = f"{OBO}{prefix}_{name}" if _OBO_ID.fullmatch(id) else OWN_NAMESPACE + quote(id, safe="")
    return _NOT_IN_IRI.sub(lambda match: quote(match[0], safe=""), iri)


def obo_curie(iri: str) -> str | None:
    """The short form that OBO's tools expand by themselves."""
    return f"{found[1]}:{found[2]}" if (found := _OBO_IRI.fullmatch(iri)) else None


def in_own_space(ids: Iterable[str], ontologies: Sequence[str]) -> list[str]:
    """Those that an ontology with one of these IRIs coined itself, and did not import."""
    starts = tuple(
        re.split(r"[-./]", iri[len(OBO) :])[0].join((OBO, "_")).lower()
        if iri.startswith(OBO)
        else re.sub(r"(\.\w{3})?[#/]?$", "", iri, count=1).lower()
        for iri in ontologies
    )
    return [id for id in ids if iri_of(id).lower().startswith(starts)]


def note_foreign_ids(new: Iterable[str], ontologies: Sequence[str], notes: list[str]) -> None:
    """Where a file has no term of its own yet, nothing shows what its ids look like."""
    id = next(iter(new), "")
    if ontologies and iri_of(id).startswith(OBO) and not in_own_space([id], ontologies):
        notes.append(
            f"New ids such as {id} follow the file's others, but not the name of {ontologies[0]}. "
            "If those are imported, first give it a term with an id of its own."
        )


def split_namespace(id: str) -> tuple[str, str]:
    end = max(id.rfind("#"), id.rfind("/"), id.rfind(":")) + 1
    return id[:end], id[end:]
