"""Concepts, their hierarchy, labels and proposals. No I/O and no models."""

from taxograft.taxonomy.concepts import Concept, Name
from taxograft.taxonomy.details import Detail
from taxograft.taxonomy.hierarchy import Taxonomy
from taxograft.taxonomy.proposals import Addition, Evidence, Proposal, Reason, proposal_id

__all__ = [
    "Addition",
    "Concept",
    "Detail",
    "Evidence",
    "Name",
    "Proposal",
    "Reason",
    "Taxonomy",
    "proposal_id",
]
