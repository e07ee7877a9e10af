"""Fit the linker that finds the names too: a model of spans, and networks that choose parents."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from rapidfuzz import fuzz, process
from scipy import sparse
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer

from taxograft.evals.graph_similarity import graph_similarity
from taxograft.llms4ol.readers import TaskA
from taxograft.llms4ol.records import Record, read_records
from taxograft.taxonomy.labels import readable
from taxograft.taxonomy.triples import HIERARCHICAL, INSTANCE_OF, IS_A, Edge
from taxograft.text import linker
from taxograft.text.encoder import word_vectors
from taxograft.text.lattice import Lattice, Numbers
from taxograft.text.mentions import Mentions
from taxograft.text.names import likely_names, span_chances
from taxograft.text.network import Network
from taxograft.text.passage import Passage
from taxograft.text.sentences import key_of
from taxograft.text.spans import ROLES, Spans

FOLDS = 4
AXES = 96
NETWORKS = 4
EPOCHS = 10
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.5
NAME_PENALTY = 3.0
VECTOR_SCALE = 0.11
LEAST_CLUE_WEIGHT = 0.03
LEAST_SHARE_FOR_OPEN = 0.2

Space = dict[str, Numbers]


@dataclass(frozen=True)
class Lesson:
    """A text with all its hierarchy, and the key that each name has there."""

    record: Record
    edges: list[Edge]
    spans: Spans
    vectors: Numbers
    keys: dict[str, str]

    @property
    def is_faithful(self) -> bool:
        """Some of the challenge's texts are about something else than their triples."""
        return len(self.keys) >= LEAST_SHARE_FOR_OPEN * len(_ends(self.edges))


def lesson_of(record: Record) -> Lesson:
    edges = [edge for edge in (*record.initial, *(record.gold or ())) if edge[1] in HIERARCHICAL]
    spans = Spans(Passage(record.text))
    keys = {label: key for label in _ends(edges) if (key := _key_in(spans, label, _ends(edges)))}
    return Lesson(record, edges, spans, word_vectors(spans.passage), keys)


def _ends(edges: Sequence[Edge]) -> list[str]:
    return sorted({end for edge in edges for end in edge[::2]})


def _key_in(found: Spans, label: str, labels: Sequence[str]) -> str | None:
    """The gold often spells a name a little otherwise than its text, whose spelling is the one to learn."""
    key, free = key_of(label), sorted(set(found.keys) - set(map(key_of, labels)))
    if places := [span for span, own in zip(found.spans, found.keys, strict=True) if own == key]:
        # As when the gold has "lung", and the text only "lung (raw)".
        if all(found.passage.word(end, start) == "(" for start, end in places):
            remarked = (s for s in found.spans if s[0] == places[0][0] and s[1] > places[0][1])
            key = next((found.passage.key(s) for s in remarked if found.passage.key(s) in free), key)
        return key
    near = process.extractOne(key, free, scorer=fuzz.ratio, score_cutoff=90)
    return near[0] if near and re.findall(r"\d", near[0]) == re.findall(r"\d", key) else None


def fit_space(lessons: Sequence[Lesson]) -> Space:
    """How to standardize word vectors, and their principal axes."""
    vectors = np.vstack([lesson.vectors for lesson in lessons])
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0)
    axes = np.linalg.eigh(np.corrcoef(vectors.T))[1][:, -AXES:]
    parts = {"mean": mean, "spread": spread, "axes": axes}
    return {name: np.array(_rounded(values), dtype=np.float32) for name, values in parts.items()}


def fit_names(lessons: Sequence[Lesson], space: Space) -> dict[str, Any]:
    """Make the gold names the likeliest way to cut each sentence."""
    found = [lesson.spans for lesson in lessons]
    word_counter, span_counter = (CountVectorizer(analyzer=list, min_df=n, dtype=np.float32) for n in (2, 5))
    words = word_counter.fit_transform(row for own in found for row in own.word_clues())
    spans = span_counter.fit_transform(row for own in found for row in own.span_clues())
    vectors = np.vstack([linker.standardized(lesson.vectors, space)[0] for lesson in lessons]) * VECTOR_SCALE
    roles = sparse.block_diag([own.roles() for own in found], format="csr")
    truth = np.concatenate([_whole_mentions(lesson) for lesson in lessons])
    lattice = _joint_lattice(found)
    cuts = np.cumsum([words.shape[1] * ROLES, vectors.shape[1] * ROLES])
    # Common clues take smaller steps, without which the search needs many times as many.
    masses = [
        np.repeat(words.sum(axis=0), ROLES),
        np.repeat((vectors**2).sum(axis=0), ROLES),
        spans.sum(axis=0) / 4,
    ]
    steps = (NAME_PENALTY + 0.03 * np.concatenate([np.asarray(mass).ravel() for mass in masses])) ** -0.5

    def split(point: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        of_words, of_vectors, of_spans = np.split((point * steps).astype(np.float32), cuts)
        return of_words.reshape(-1, ROLES), of_vectors.reshape(-1, ROLES), of_spans

    def loss(point: Numbers) -> tuple[float, Numbers]:
        of_words, of_vectors, of_spans = split(point)
        scores = roles @ (words @ of_words + vectors @ of_vectors).ravel() + spans @ of_spans
        chances, total = lattice.chances(scores)
        errors = (chances - truth).astype(np.float32)
        by_word = (roles.T @ errors).reshape(-1, ROLES)
        slope = np.r_[(words.T @ by_word).ravel(), (by_word.T @ vectors).T.ravel(), spans.T @ errors]
        own = point * steps
        return total - scores[truth].sum(dtype=float) + NAME_PENALTY * own @ own / 2, steps * (
            slope + NAME_PENALTY * own
        )

    best = minimize(loss, np.zeros(len(steps)), jac=True, method="L-BFGS-B", options={"maxiter": 50})
    of_words, of_vectors, of_spans = split(best.x)
    return {
        "words": _by_clue(word_counter, of_words),
        "spans": _by_clue(span_counter, of_spans),
        "vectors": _rounded(of_vectors * VECTOR_SCALE, 4),
    }


def _whole_mentions(lesson: Lesson) -> Numbers:
    """Which spans are a gold name. Of two that overlap, the longer is."""
    found, wanted = lesson.spans, set(lesson.keys.values())
    whole, taken = np.zeros(len(found.spans), dtype=bool), np.zeros(len(found.passage.tokens), dtype=bool)
    for at in np.argsort([start - end for start, end in found.spans], kind="stable"):
        words = slice(*found.spans[at])
        if found.keys[at] in wanted and not taken[words].any():
            whole[at] = taken[words] = True
    return whole


def _joint_lattice(found: Sequence[Spans]) -> Lattice:
    spans, sentence_of = [], [-1]
    for own in found:
        spans.append(np.array(own.spans) + len(sentence_of) - 1)
        sentence_of += (np.array(own.passage.sentence_of) + sentence_of[-1] + 1).tolist()
    return Lattice(np.vstack(spans), np.array(sentence_of[1:]))


def _by_clue(counter: CountVectorizer, values: Numbers) -> dict[str, Any]:
    both = zip(counter.get_feature_names_out(), values, strict=True)
    return {clue: _rounded(own, 2) for clue, own in both if abs(own).max() >= LEAST_CLUE_WEIGHT}


def _rounded(values: Any, digits: int = 3) -> Any:
    return np.asarray(values, dtype=float).round(digits).tolist()


def fit_network(examples: Sequence[tuple[Mentions, Numbers]], seed: int) -> dict[str, Any]:
    rng = random.Random(seed)
    torch.manual_seed(seed)
    inputs = (examples[0][0].single, examples[0][0].pairs, examples[0][0].context)
    widths = [array.shape[-1] for array in inputs]
    network = Network(*widths)
    for name, scaled in (("single", network.scale_single), ("pairs", network.scale_pairs)):
        rows = np.vstack([getattr(example[0], name).reshape(-1, len(scaled.mean)) for example in examples])
        scaled.mean[:], scaled.spread[:] = (
            torch.tensor(rows.mean(axis=0)),
            torch.tensor(rows.std(axis=0) + 0.05),
        )
    order = [example for _ in range(EPOCHS) for example in rng.sample(examples, len(examples))]
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(order))
    for example in order:
        optimizer.zero_grad()
        _loss(network, *example).backward()
        optimizer.step()
        schedule.step()
    return {"widths": widths, "weights": {name: _rounded(own) for name, own in network.state_dict().items()}}


def _loss(network: Network, mentions: Mentions, truth: Numbers) -> torch.Tensor:
    """Of both guesses. A text with many names weighs only a little more than one with few."""
    linked, instances = torch.from_numpy(truth > 0), torch.from_numpy(truth == 2)
    shares = linked / linked.sum(dim=1, keepdim=True).clamp(min=1)
    loss = torch.zeros(())
    for guess in network(mentions):
        orphaned = (1 - guess.chances.sum(dim=1))[~linked.any(dim=1)].clamp(min=0)
        typed = torch.where(instances, guess.instances, 1 - guess.instances)[linked].clamp(min=0)
        loss -= (shares * (guess.chances + 1e-9).log()).sum() + (orphaned + 1e-6).log().sum()
        loss -= (typed + 1e-6).log().sum() / 2
    return loss / len(truth) ** 0.5


def _truth(lesson: Lesson, mentions: Mentions) -> Numbers:
    """At [narrower, broader], 1 for `is-a` and 2 for `instance-of`."""
    keys, names = lesson.keys, mentions.names
    kinds = {(keys.get(a), keys.get(b)): 1 + (relation == INSTANCE_OF) for a, relation, b in lesson.edges}
    return np.array([[0 if a is b else kinds.get((a.key, b.key), 0) for b in names] for a in names])


def found_mentions(lessons: Sequence[Lesson], space: Space) -> list[Mentions | None]:
    """Each text's names as found by weights that have not seen it, with the mistakes of real use."""

    @cache
    def without(fold: int) -> dict[str, Any]:
        return fit_names([lessons[at] for at in _taught(lessons, fold)], space)

    def mentions(at: int, lesson: Lesson) -> Mentions | None:
        full, short = linker.standardized(lesson.vectors, space)
        names = likely_names(lesson.spans, span_chances(lesson.spans, full, without(at % FOLDS)))
        return Mentions(lesson.spans.passage, names, short) if names[1:] else None

    return [mentions(*both) for both in enumerate(lessons)]


def _taught(lessons: Sequence[Lesson], fold: int | None = None) -> list[int]:
    """The lessons to learn from, outside this fold."""
    return [at for at, lesson in enumerate(lessons) if at % FOLDS != fold and lesson.is_faithful]


def fit_networks(
    lessons: Sequence[Lesson], mentions: Sequence[Mentions | None], fold: int | None = None
) -> list[dict[str, Any]]:
    examples = [(own, _truth(lessons[at], own)) for at in _taught(lessons, fold) if (own := mentions[at])]
    return [fit_network(examples, seed) for seed in range(NETWORKS)]


def open_lessons(task_a: list[Record], task_b: list[Record]) -> tuple[list[Lesson], Space]:
    prose = read_records(Path(__file__).with_name("prose.json"))
    own, others, plain = ([*map(lesson_of, records)] for records in (task_a[::2], task_b, prose))
    return [*own, *others, *plain], fit_space([*own, *others[::2], *plain])


def fit_open(task_a: list[Record], task_b: list[Record]) -> tuple[dict[str, Any], list[Record]]:
    lessons, space = open_lessons(task_a, task_b)
    fitted = {
        "space": {name: _rounded(values) for name, values in space.items()},
        "names": fit_names([lessons[at] for at in _taught(lessons)], space),
        "networks": fit_networks(lessons, found_mentions(lessons, space)),
    }
    return fitted, [lesson.record for lesson in lessons]


def check_open(task_a: list[Record], task_b: list[Record]) -> None:
    lessons, space = open_lessons(task_a, task_b)
    mentions, scores = found_mentions(lessons, space), []
    for fold in range(FOLDS):
        networks = [linker.network_of(data) for data in fit_networks(lessons, mentions, fold)]
        for record, own in zip(task_a[::2][fold::FOLDS], mentions[fold::FOLDS], strict=False):
            links = linker.open_links(networks, own, TaskA.link_threshold) if own else []
            edges = [
                (readable(x.narrower), INSTANCE_OF if x.is_instance else IS_A, readable(x.broader))
                for x in links
            ]
            scores.append(graph_similarity(record.gold or (), edges)["graph_similarity"])
    print(f"Task A, out of fold on the development half: {fmean(scores):.3f}")
