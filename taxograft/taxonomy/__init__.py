"""Concepts, their hierarchy, labels and proposals. No I/O and no models."""

from taxograft.taxonomy.hierarchy import Concept, Taxonomy
from taxograft.taxonomy.proposals import Addition, Proposal, proposal_id

__all__ = ["Addition", "Concept", "Proposal", "Taxonomy", "proposal_id"]
