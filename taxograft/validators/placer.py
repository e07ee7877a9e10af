"""Choose a term's parent: shortlist by names and neighbours, then ask the language model."""

import random
from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from scipy.special import log_softmax, softmax

from taxograft.models.cached import never_failing_from_cache
from taxograft.models.concept_index import LabelVectors
from taxograft.models.index import Report
from taxograft.models.protocol import Embedder, LanguageModel, ScoringModel
from taxograft.models.rescaling import rescaled
from taxograft.prompts import placement as prompts
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import readable, stems
from taxograft.validators.pairing import Pairing
from taxograft.validators.parents import PossibleParents
from taxograft.validators.protocol import Choice, Ranking, kept
from taxograft.validators.signals import measure
from taxograft.validators.weights import Question, Signals, Weights, fit, log_odds, shipped

_SHORTLIST = 10
_EXAMPLES = 6
_MOST_PRACTICE = 400
_REPLY_TOKENS = 8

Shortlist = list[tuple[Pairing, Signals]]


class Placer:
    def __init__(
        self,
        taxonomy: Taxonomy,
        embedder: Embedder,
        model: Callable[[], LanguageModel],
        seed: int = 0,
        report: Report = lambda *_: None,
    ) -> None:
        self.taxonomy = taxonomy
        self.parents = PossibleParents(
            taxonomy, LabelVectors.of(rescaled(embedder), (c.label for c in taxonomy), report)
        )
        self.fitted: Any = shipped()["placer"]
        self._model = model
        self._seed = seed

    def rank(self, terms: list[str]) -> list[Ranking]:
        shortlists, model = list(map(self.shortlist, self.parents.of_terms(terms))), self._model()
        if isinstance(model, ScoringModel):
            self.add_model_signals(model, shortlists)
            return [self._ranking(shortlist, self.fitted["scored"]) for shortlist in shortlists]
        return never_failing_from_cache(lambda some: self._ask(model, some), shortlists, lambda r: r.error)

    def shortlist(self, pairings: Sequence[Pairing]) -> Shortlist:
        """The likeliest parents, each with its log-probability as the signal "shortlist"."""
        rows = [measure(pairing, self._habits) for pairing in pairings]
        odds = log_softmax(log_odds(self._habits, rows)).tolist()
        ranked = sorted(zip(pairings, rows, odds, strict=True), key=lambda choice: -choice[2])
        return [(pairing, row | {"shortlist": own}) for pairing, row, own in ranked[:_SHORTLIST]]

    def leaves(self, most: int) -> list[str]:
        taxonomy = self.taxonomy
        leaves = [c.id for c in taxonomy if taxonomy.parents(c.id) and not taxonomy.children(c.id)]
        random.Random(self._seed).shuffle(leaves)
        return leaves[:most]

    def practice(self) -> list[Question]:
        """The taxonomy's own leaves, each hidden in turn."""
        questions = []
        for leaf in self.leaves(_MOST_PRACTICE):
            rows = {
                p.candidate.parent: measure(p, self.fitted["shortlist"]) for p in self.parents.of_leaf(leaf)
            }
            if (parent := self.taxonomy.main_parent(leaf)) in rows:
                questions.append(Question(list(rows.values()), list(rows).index(parent)))
        return questions

    def add_model_signals(self, model: ScoringModel, shortlists: Sequence[Shortlist]) -> None:
        taxonomy, pairs = self.taxonomy, []
        for shortlist in shortlists:
            first = shortlist[0][0]
            term = readable(first.label)
            shown = [(n.id, up) for n in first.neighbours if (up := taxonomy.main_parent(n.id))][:_EXAMPLES]
            upward = prompts.broader_of(
                term, [(self._name(id), self._name(up)) for id, up in reversed(shown)]
            )
            for pairing, signals in shortlist:
                id = pairing.candidate.parent
                pairs += [
                    (upward, f" {self._name(id)}\n"),
                    (prompts.narrower_of(self._name(id)), f" {term},"),
                ]
                # A model readily copies the names that it has been shown, and favours short ones.
                signals["shown_as_child"] = any(id == child for child, _ in shown)
                signals["shown_as_parent"] = any(id == parent for _, parent in shown)
                signals["words_to_write"] = len(stems(pairing.family.label))
        scores = iter(model.score(pairs))
        for _, signals in (choice for shortlist in shortlists for choice in shortlist):
            signals |= {"broader": next(scores), "narrower": next(scores)}

    @cached_property
    def _habits(self) -> Weights:
        """The shipped weights, moved towards how this taxonomy files its own leaves."""
        return fit(self.practice(), self.fitted["shortlist"], self.fitted["leeway"])

    def _ask(self, model: LanguageModel, shortlists: Sequence[Shortlist]) -> list[Ranking]:
        """A chat model's choice counts as one more vote, since a small one is often wrong."""
        questions = [
            prompts.choose_parent(some[0][0].label, [PATH_SEPARATOR.join(p.path[-2:]) for p, _ in some])
            for some in shortlists
        ]
        rankings = []
        for shortlist, reply in zip(shortlists, model.chat(questions, max_tokens=_REPLY_TOKENS), strict=True):
            number = prompts.chosen_number(reply.text, len(shortlist))
            voted = [(p, signals | {"vote": n == number}) for n, (p, signals) in enumerate(shortlist, 1)]
            rankings.append(self._ranking(voted, self.fitted["asked"]))
            rankings[-1].fits &= number != 0
            rankings[-1].error = reply.error or ("the reply names no choice" if number is None else "")
        return rankings

    def _ranking(self, shortlist: Shortlist, weights: Weights) -> Ranking:
        chances = softmax(log_odds(weights, [signals for _, signals in shortlist])).tolist()
        choices = [
            Choice(p.candidate.parent, c, kept(s)) for (p, s), c in zip(shortlist, chances, strict=True)
        ]
        choices.sort(key=lambda choice: -(choice.chance or 0))
        neighbours = shortlist[0][0].neighbours
        fits = (
            "holds_parent" in choices[0].signals
            or familiarity(shortlist[0][0]) >= self.fitted["least_familiarity"]
        )
        return Ranking(choices, [near.id for near in neighbours], fits)

    def _name(self, id: str) -> str:
        return readable(self.taxonomy.label(id))


def familiarity(pairing: Pairing) -> float:
    """The mean cosine of the three nearest concepts; low for a term from another field."""
    return fmean(near.cosine for near in pairing.neighbours[:3])
