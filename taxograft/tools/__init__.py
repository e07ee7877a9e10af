"""LangChain tools. The ready-made ones read the current folder and use the default model."""

from taxograft.tools.host import Host
from taxograft.tools.taxonomy import make_expand_taxonomy, make_validate_children

validate_children = make_validate_children(Host())
expand_taxonomy = make_expand_taxonomy(Host())

__all__ = [
    "Host",
    "expand_taxonomy",
    "make_expand_taxonomy",
    "make_validate_children",
    "validate_children",
]
