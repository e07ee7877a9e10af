"""The graphs that `langgraph dev` serves, within the limits that their host sets."""

import os

from taxograft.graph import (
    Access,
    build_expansion_graph,
    build_extraction_graph,
    build_placement_graph,
    build_refiling_graph,
)
from taxograft.settings import DEFAULT_MODEL

_access = Access(
    folders=(os.environ.get("TAXOGRAFT_FOLDERS") or ".").split(os.pathsep),
    models=[spec.strip() for spec in (os.environ.get("TAXOGRAFT_MODELS") or DEFAULT_MODEL).split(",")],
)

expand = build_expansion_graph(access=_access)
extract = build_extraction_graph(access=_access)
place = build_placement_graph(access=_access)
refile = build_refiling_graph(access=_access)
