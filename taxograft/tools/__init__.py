"""LangChain tools. The ready-made ones read the current folder and use the default model."""

from taxograft.tools.documents import make_extract_ontology, make_place_terms
from taxograft.tools.host import Host
from taxograft.tools.taxonomy import make_expand_taxonomy, make_validate_children

validate_children = make_validate_children(Host())
expand_taxonomy = make_expand_taxonomy(Host())
extract_ontology = make_extract_ontology(Host())
place_terms = make_place_terms(Host())

__all__ = [
    "Host",
    "expand_taxonomy",
    "extract_ontology",
    "make_expand_taxonomy",
    "make_extract_ontology",
    "make_place_terms",
    "make_validate_children",
    "place_terms",
    "validate_children",
]
