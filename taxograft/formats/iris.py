"""IRIs for ids of any kind."""

import re
from urllib.parse import quote

OWN_NAMESPACE = "https://example.org/taxonomy/"
"""For ids that have none. The domain is reserved for placeholders."""
_NOT_IN_IRI = re.compile(r'[\s<>"{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})')
_OBO_ID = re.compile(r"([A-Za-z][A-Za-z0-9]*):([0-9]+)")


def iri_of(id: str) -> str:
    if id.startswith(("http://", "https://", "urn:", "file:///")):
        return _NOT_IN_IRI.sub(lambda match: quote(match[0], safe=""), id)
    if obo := _OBO_ID.fullmatch(id):
        return f"http://purl.obolibrary.org/obo/{obo[1]}_{obo[2]}"
    return OWN_NAMESPACE + quote(id, safe="")


def curie_or_iri(id: str) -> str:
    return id if _OBO_ID.fullmatch(id) else iri_of(id)


def split_namespace(id: str) -> tuple[str, str]:
    end = max(id.rfind("#"), id.rfind("/"), id.rfind(":")) + 1
    return id[:end], id[end:]
