"""A small model's definition, where it is likely to be right."""

from collections.abc import Sequence

from taxograft.models.protocol import ScoringModel
from taxograft.prompts.describing import Term
from taxograft.taxonomy.neighbours import Neighbours


def glosses(model: ScoringModel, neighbours: Neighbours, terms: Sequence[Term]) -> list[str]:
    return ["" for _ in terms]
