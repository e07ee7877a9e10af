"""Fit the boosted trees that link supplied names."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from taxograft.evals.graph_similarity import graph_similarity
from taxograft.llms4ol import given
from taxograft.llms4ol.pairs import Pairs
from taxograft.llms4ol.records import Record
from taxograft.taxonomy.triples import HIERARCHICAL, INSTANCE_OF, IS_A
from taxograft.text.choosing import covering_links
from taxograft.text.lattice import Numbers
from taxograft.text.passage import Passage
from taxograft.text.sentences import key_of

FOLDS = 4
LEAST_WORDING_WEIGHT = 0.04
SPLITS_OF_A_RECORD = 3
LEAST_SHARE_FOR_GIVEN = 0.7

Fit = Callable[[Any, Numbers], Any]


@dataclass
class Stack:
    """The classifiers fitted so far, each on out-of-fold scores of those before it."""

    folds: list[int]
    """Each record's."""
    models: dict[str, Any]

    def clues(
        self, name: str, groups: Sequence[list[list[str]]], truths: Sequence[Sequence[bool]], c: float
    ) -> list[Numbers]:
        counter = CountVectorizer(analyzer=list, min_df=3, binary=True, dtype=np.float32)
        table = counter.fit_transform(row for group in groups for row in group)

        def fit(rows: Any, truth: Numbers) -> Any:
            return LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.05, random_state=0).fit(
                rows, truth
            )

        model, odds = self._cross_fit(fit, table, truths)
        weights = zip(counter.get_feature_names_out(), model.coef_[0].round(2).tolist(), strict=True)
        kept = {clue: weight for clue, weight in weights if abs(weight) >= LEAST_WORDING_WEIGHT}
        self.models[name] = {"clues": {"": round(model.intercept_[0], 2), **kept}}
        return odds

    def forest(
        self, name: str, groups: Sequence[Numbers], truths: Sequence[Sequence[bool]], trees: int = 150
    ) -> list[Numbers]:
        def fit(rows: Any, truth: Numbers) -> Any:
            return HistGradientBoostingClassifier(
                max_iter=trees,
                learning_rate=0.06,
                max_leaf_nodes=14,
                min_samples_leaf=20,
                l2_regularization=5,
                max_features=0.25,
                max_bins=48,
                early_stopping=False,
                random_state=0,
            ).fit(rows, truth)

        model, odds = self._cross_fit(fit, np.vstack([group for group in groups if len(group)]), truths)
        self.models[name] = forest_json(model)
        return odds

    def _cross_fit(self, fit: Fit, table: Any, truths: Sequence[Sequence[bool]]) -> tuple[Any, list[Numbers]]:
        sizes = list(map(len, truths))
        truth, fold = np.concatenate(truths).astype(bool), np.repeat(self.folds, sizes)
        odds = np.zeros(len(truth))
        for held in range(FOLDS):
            odds[fold == held] = fit(table[fold != held], truth[fold != held]).decision_function(
                table[fold == held]
            )
        return fit(table, truth), np.split(odds, np.cumsum(sizes)[:-1])


def forest_json(model: HistGradientBoostingClassifier) -> dict[str, Any]:
    trees = [[_node(node) for node in tree.nodes] for [tree] in model._predictors]
    return {"base": round(model._baseline_prediction.item(), 4), "trees": trees}


def _node(node: Any) -> list[float]:
    if node["is_leaf"]:
        return [-1, round(float(node["value"]), 3), 0, 0]
    return [
        int(node["feature_idx"]),
        round(float(node["num_threshold"]), 4),
        int(node["left"]),
        int(node["right"]),
    ]


def _truths(pairs: Pairs, record: Record) -> list[bool]:
    links = {
        (key_of(s), key_of(o)) for s, relation, o in record.gold or () if relation in HIERARCHICAL and s != o
    }
    return [(pairs.names[a].key, pairs.names[b].key) in links for a, b in pairs.pairs]


def _fit_pairs(stack: Stack, records: list[Record], all_pairs: list[Pairs]) -> list[Numbers]:
    """Each record's log-odds of a link."""
    both = list(zip(all_pairs, records, strict=True))
    truths = [_truths(pairs, record) for pairs, record in both]
    met = [[truth[n] for n, _, _ in pairs.meetings] for pairs, truth in zip(all_pairs, truths, strict=True)]
    wordings = stack.clues("wording", [list(pairs.clues()) for pairs in all_pairs], met, 0.1)
    rows = [
        np.hstack([pairs.features(wording), given.given_features(pairs, record.terms, record.initial)])
        if pairs.pairs
        else np.zeros(0)
        for (pairs, record), wording in zip(both, wordings, strict=True)
    ]
    guesses = stack.forest("pair", rows, truths)
    rows = [
        np.hstack([own, pairs.rivalry(guess)]) if pairs.pairs else own
        for pairs, own, guess in zip(all_pairs, rows, guesses, strict=True)
    ]
    return stack.forest("link", rows, truths, 120)


def _as_task_b(record: Record, rng: random.Random) -> Record:
    """Some of a record's triples to find, given the rest."""
    edges = [edge for edge in (*record.initial, *(record.gold or ())) if edge[1] in HIERARCHICAL]
    rng.shuffle(edges)
    gold, initial = edges[: max(1, round(len(edges) * rng.uniform(0.3, 0.7)))], edges
    terms = sorted({subject for subject, relation, _ in gold if relation == INSTANCE_OF})
    types = sorted({name for s, _, o in gold for name in (s, o)} - set(terms))
    return Record(record.id, record.text, "B", terms, types, initial[len(gold) :], gold)


def _is_faithful(record: Record) -> bool:
    text = key_of(record.text)
    return fmean(key_of(subject) in text for subject, _, _ in record.gold or ()) >= LEAST_SHARE_FOR_GIVEN


def fit_given(task_a: list[Record], task_b: list[Record]) -> tuple[dict[str, Any], list[Record]]:
    rng = random.Random(0)
    sources = [*task_b[::2], *filter(_is_faithful, task_a)]
    records = [*task_b[::2], *(_as_task_b(r, rng) for r in sources for _ in range(SPLITS_OF_A_RECORD))]
    fold_of = {record.id: number % FOLDS for number, record in enumerate(sources)}
    stack = Stack([fold_of[record.id] for record in records], {})
    passages = {record.id: Passage(record.text) for record in sources}
    all_pairs = [given.given_pairs(passages[r.id], [*r.terms, *r.types], r.initial) for r in records]
    links = _fit_pairs(stack, records, all_pairs)
    scores = []
    for record, pairs, odds in zip(task_b[::2], all_pairs, links, strict=False):
        ends = [(pairs.names[a].label, pairs.names[b].label) for a, b in covering_links(pairs.square(odds))]
        edges = [(a, INSTANCE_OF if a in record.terms else IS_A, b) for a, b in ends]
        scores.append(graph_similarity(record.gold or (), edges)["graph_similarity"])
    print(f"Task B, out of fold on the development half: {fmean(scores):.3f}")
    return {"models": stack.models}, sources
