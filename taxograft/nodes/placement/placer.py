"""Choose a term's parent: shortlist by names and neighbours, then ask the language model."""

import json
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from taxograft.models.cached import never_failing_from_cache
from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import Embedder, LanguageModel, ScoringModel
from taxograft.nodes.placement.choice import Numbers, Question, fit_choice
from taxograft.nodes.placement.features import Candidates, Neighbourhoods
from taxograft.prompts import placement as prompts
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import readable, stems

SHORTLIST = 10
_EXAMPLES = 6
_MOST_PRACTICE = 400
_FIRMNESS = 1.0
_REPLY_TOKENS = 8


@dataclass
class Ranking:
    parents: list[tuple[str, float]] = field(default_factory=list)
    """Concepts' ids with their probabilities, best first."""
    neighbours: list[str] = field(default_factory=list)
    fits: bool = True
    error: str = ""


class Placer:
    def __init__(
        self,
        taxonomy: Taxonomy,
        embedder: Embedder,
        model: Callable[[], LanguageModel],
        seed: int = 0,
        weights: Mapping[str, Any] | None = None,
    ) -> None:
        self.taxonomy = taxonomy
        self.neighbourhoods = Neighbourhoods(taxonomy, ConceptIndex(embedder, taxonomy))
        self._model = model
        self._seed = seed
        self._weights = weights or json.loads(files(__package__).joinpath("weights.json").read_bytes())

    def rank(self, terms: list[str]) -> list[Ranking]:
        found = self.neighbourhoods.of_terms(terms)
        shortlists = [self.shortlist(candidates) for candidates in found]
        model = self._model()
        if isinstance(model, ScoringModel):
            rows = self.model_features(model, found, shortlists)
            verdicts = [(features @ self._weights["model"], True, "") for features in rows]
        else:
            verdicts = never_failing_from_cache(
                lambda rows: self._ask(model, [terms[i] for i in rows], [shortlists[i] for i in rows]),
                range(len(terms)),
                lambda verdict: verdict[2],
            )
        rankings = []
        for candidates, shortlist, (logits, fits, error) in zip(found, shortlists, verdicts, strict=True):
            parents = sorted(zip(shortlist, softmax(logits).tolist(), strict=True), key=lambda p: -p[1])
            named = set(stems(self.taxonomy.label(parents[0][0]))) <= set(stems(candidates.term))
            familiar = candidates.familiarity >= self._weights["least_familiarity"]
            rankings.append(Ranking(parents, candidates.neighbours, fits and (named or familiar), error))
        return rankings

    def shortlist(self, candidates: Candidates) -> dict[str, float]:
        """The likeliest parents, with their log-probabilities."""
        odds = log_softmax(candidates.features @ self._habits)
        return {candidates.ids[row]: odds[row] for row in np.argsort(-odds, kind="stable")[:SHORTLIST]}

    def leaves(self, most: int) -> list[str]:
        taxonomy = self.taxonomy
        leaves = [c.id for c in taxonomy if taxonomy.parents(c.id) and not taxonomy.children(c.id)]
        random.Random(self._seed).shuffle(leaves)
        return leaves[:most]

    def practice(self) -> list[Question]:
        """The taxonomy's own leaves, each hidden in turn."""
        questions = []
        for leaf in self.leaves(_MOST_PRACTICE):
            candidates = self.neighbourhoods.of_leaf(leaf)
            if (parent := self.taxonomy.main_parent(leaf)) in candidates.ids:
                questions.append((candidates.features, candidates.ids.index(parent)))
        return questions

    def model_features(
        self, model: ScoringModel, found: Sequence[Candidates], shortlists: Sequence[dict[str, float]]
    ) -> list[Numbers]:
        """For each term, a row for each parent of its shortlist."""
        taxonomy, pairs, rows = self.taxonomy, [], []
        for candidates, shortlist in zip(found, shortlists, strict=True):
            term = readable(candidates.term)
            shown = [(id, up) for id in candidates.neighbours if (up := taxonomy.main_parent(id))][:_EXAMPLES]
            upward = prompts.broader_of(
                term, [(self._name(id), self._name(up)) for id, up in reversed(shown)]
            )
            for id, odds in shortlist.items():
                pairs += [
                    (upward, f" {self._name(id)}\n"),
                    (prompts.narrower_of(self._name(id)), f" {term},"),
                ]
                # A model readily copies the names that it has been shown, and favours short ones.
                copied = [any(id == example[side] for example in shown) for side in (0, 1)]
                rows.append([odds, *copied, len(stems(taxonomy.label(id)))])
        table = np.hstack([np.array(rows, dtype=float), np.reshape(model.score(pairs), (-1, 2))])
        return np.split(table, np.cumsum(list(map(len, shortlists)))[:-1])

    @cached_property
    def _habits(self) -> Numbers:
        """The shipped weights, moved towards how this taxonomy files its own leaves."""
        return fit_choice(self.practice(), np.array(self._weights["shortlist"]), _FIRMNESS)

    def _ask(
        self, model: LanguageModel, terms: list[str], shortlists: Sequence[dict[str, float]]
    ) -> list[tuple[Numbers, bool, str]]:
        """A chat model's choice counts as one more vote, since a small one is often wrong."""
        questions = [
            prompts.choose_parent(
                term, [PATH_SEPARATOR.join(self.taxonomy.path_labels(id)[-2:]) for id in ids]
            )
            for term, ids in zip(terms, shortlists, strict=True)
        ]
        verdicts = []
        for shortlist, reply in zip(shortlists, model.chat(questions, max_tokens=_REPLY_TOKENS), strict=True):
            number = prompts.chosen_number(reply.text, len(shortlist))
            error = reply.error or ("the reply names no choice" if number is None else "")
            votes = np.arange(1, len(shortlist) + 1) == number
            verdicts.append(
                (np.array([*shortlist.values()]) + self._weights["vote"] * votes, number != 0, error)
            )
        return verdicts

    def _name(self, id: str) -> str:
        return readable(self.taxonomy.label(id))
