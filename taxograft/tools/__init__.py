"""LangChain tools. The ready-made ones read the current folder and use the default model."""

from langchain_core.tools import BaseTool

from taxograft.tools.browsing import make_browse_taxonomy, make_list_files, make_search_taxonomy
from taxograft.tools.documents import make_extract_ontology, make_place_terms
from taxograft.tools.host import Host
from taxograft.tools.proposals import (
    make_apply_proposals,
    make_decide_proposals,
    make_list_proposals,
    make_propose_concepts,
)
from taxograft.tools.taxonomy import make_expand_taxonomy, make_validate_children


def make_tools(host: Host) -> list[BaseTool]:
    """All that this host allows."""
    makers = [make_list_files, make_browse_taxonomy, make_search_taxonomy]
    makers += [make_propose_concepts, make_list_proposals]
    makers += [make_validate_children, make_expand_taxonomy, make_extract_ontology, make_place_terms]
    makers += [make_decide_proposals] * host.can_decide + [make_apply_proposals] * host.can_apply
    return [make(host) for make in makers]


list_files, browse_taxonomy, search_taxonomy, propose_concepts, list_proposals, *_others = make_tools(Host())
validate_children, expand_taxonomy, extract_ontology, place_terms = _others

__all__ = [
    "Host",
    "browse_taxonomy",
    "expand_taxonomy",
    "extract_ontology",
    "list_files",
    "list_proposals",
    "make_apply_proposals",
    "make_browse_taxonomy",
    "make_decide_proposals",
    "make_expand_taxonomy",
    "make_extract_ontology",
    "make_list_files",
    "make_list_proposals",
    "make_place_terms",
    "make_propose_concepts",
    "make_search_taxonomy",
    "make_tools",
    "make_validate_children",
    "place_terms",
    "propose_concepts",
    "search_taxonomy",
    "validate_children",
]
