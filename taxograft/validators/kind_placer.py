"""Place terms that may belong nowhere, as most of a document's do.

The placer takes for granted that a term has a parent, and so finds the concept that is most related. This
asks of the same shortlist whether the term is a kind of each, which also reads a fifth of the tokens.
"""

import numpy as np
from scipy.special import softmax

from taxograft.models.protocol import LanguageModel, ScoringModel
from taxograft.prompts.extraction import as_kind_of
from taxograft.taxonomy import Taxonomy
from taxograft.validators.placer import Placer
from taxograft.validators.protocol import Choice, Ranking

_ASKED = 6
# A term has several true kinds, so that even the best seldom gets more of the probability than this.
_SURE = 0.2
_UNASKED = 0.5
# That a term is "a disease" is easy to say, and its right place is then mostly further down.
_BROAD = 0.5


def rank_by_kind(placer: Placer, model: LanguageModel, terms: list[str]) -> list[Ranking]:
    """A term's chances add up to less than 1. With no probabilities to read, they add up to a half."""
    shortlists = [placer.shortlist(pairings)[:_ASKED] for pairings in placer.parents.of_terms(terms)]
    pairs = [as_kind_of(p.label, p.family.label) for shortlist in shortlists for p, _ in shortlist]
    scores = iter(
        model.score(pairs) if isinstance(model, ScoringModel) else [np.log(_SURE * _UNASKED)] * len(pairs)
    )
    rankings = []
    for shortlist in shortlists:
        kinds = np.array([next(scores) for _ in shortlist])
        shares = softmax(kinds + [signals["shortlist"] for _, signals in shortlist])
        chances = shares * np.minimum(1, np.exp(kinds) / _SURE)
        chances *= [_BROAD if _is_broad(placer.taxonomy, p.candidate.parent) else 1 for p, _ in shortlist]
        choices = [
            Choice(pairing.candidate.parent, float(chance), {"kind": round(float(kind), 3)})
            for (pairing, _), chance, kind in zip(shortlist, chances, kinds, strict=True)
        ]
        choices.sort(key=lambda choice: -(choice.chance or 0))
        rankings.append(Ranking(choices, [near.id for near in shortlist[0][0].neighbours]))
    return rankings


def _is_broad(taxonomy: Taxonomy, id: str) -> bool:
    return any(map(taxonomy.children, taxonomy.children(id)))
