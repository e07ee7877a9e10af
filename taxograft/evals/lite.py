"""LITE (ReLTEx, section 6.3): a model rates the seed and the expanded taxonomy, side by side."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from taxograft.errors import InputError
from taxograft.evals.rounds import sampled
from taxograft.evals.system import System, TaxonomyLike
from taxograft.models.loading import language_model
from taxograft.models.protocol import ChatPrompt, LanguageModel
from taxograft.prompts.context import shuffled
from taxograft.prompts.judging import clarity_prompt, distinctness_prompt, relation_prompt
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.scope import concepts_in_scope

QUESTIONS = 200
_PAPERS_K = 3
_MOST_SIBLINGS = 40
_REPLY_TOKENS = 16
_BEST = 10
# The number must stand alone: "3 of the names overlap" is no rating of 3.
_RATING = re.compile(
    r"[\s*\"]*(?:(?:score|rating)[\s*:]*)?(\d+(?:\.\d+)?)(?: ?(?:/|out of) ?10)?[*\"]*\.?[ \t]*(?:\n|$)", re.I
)


@dataclass(frozen=True)
class Rating:
    mean: float | None
    """From 0 to 10, over the readable verdicts."""
    rated: int
    unreadable: int
    failed: int
    """Questions to which the model gave no reply."""


@dataclass(frozen=True)
class Side:
    nodes: int
    edges: int
    depth: int
    ratings: dict[str, Rating]


@dataclass(frozen=True)
class LiteReport:
    settings: dict[str, Any]
    judge: str
    sample: int | None
    failures: int
    """Concepts that the generator failed on."""
    seed: Side
    expanded: Side
    additions: dict[str, Rating]
    """The new concepts, their edges, and the families that they joined."""


def lite(
    taxonomy: TaxonomyLike, *, sample: int | None = None, questions: int = QUESTIONS, **options: Any
) -> LiteReport:
    """Expand `sample` concepts, by default all, with recursion; ask at most `questions` for each figure.

    `options` are those of `taxograft.expand`. `judge_model` rates; k is 3 unless given, as in the paper.
    """
    if questions < 1:
        raise InputError(f"Cannot ask {questions} questions. Give 1 or more.")
    options.setdefault("k", _PAPERS_K)
    system = System.of(**options)
    settings, resources = system.settings, system.resources
    seed = system.read(taxonomy)
    given_judge = resources.judge or settings.judge_model or resources.model or settings.model
    judge = language_model(given_judge, concurrency=settings.concurrency)
    if sample is not None:
        scope = concepts_in_scope(seed, settings.under, settings.only, expand_root=settings.expand_root)
        system = system.but(under=[], only=sampled(scope, sample, settings.seed))
    result = system.expand(seed)
    expanded = seed.copy()
    for proposal in result.passed:
        expanded.add(Concept(proposal.id, proposal.label), proposal.parent_id)

    def rate(name: str, rated: Taxonomy, ids: Collection[str]) -> dict[str, Rating]:
        system.resources.say(f"Rating {name}")
        return {
            measure: _rating(judge, _drawn(prompts, questions, settings.seed))
            for measure, prompts in _questions(rated, ids).items()
        }

    def side(name: str, rated: Taxonomy) -> Side:
        ratings = rate(name, rated, {concept.id for concept in rated})
        return Side(len(rated), sum(1 for _ in rated.edges()), rated.depth(), ratings)

    return LiteReport(
        settings=system.described(),
        judge=judge.name,
        sample=sample,
        failures=len(result.failures),
        seed=side("the seed", seed),
        expanded=side("the expanded taxonomy", expanded),
        additions=rate("the additions", expanded, {proposal.id for proposal in result.passed}),
    )


def read_rating(text: str) -> float | None:
    match = _RATING.match(text)
    return float(match[1]) if match and float(match[1]) <= _BEST else None


def _questions(taxonomy: Taxonomy, ids: Collection[str]) -> dict[str, list[ChatPrompt]]:
    edges = [(parent, child) for parent, child in taxonomy.edges() if child in ids]
    families = {parent: taxonomy.children(parent) for parent, _ in edges}
    return {
        "SCA": [clarity_prompt(taxonomy.label(id)) for id in ids],
        "HRR": [relation_prompt(taxonomy.label(parent), taxonomy.label(child)) for parent, child in edges],
        "HRE/HRI": [
            distinctness_prompt(taxonomy.label(parent), shuffled(taxonomy.labels(children))[:_MOST_SIBLINGS])
            for parent, children in families.items()
            if len(children) > 1
        ],
    }


def _drawn(prompts: Sequence[ChatPrompt], most: int, seed: int) -> list[ChatPrompt]:
    """By their text, so that both sides are asked about the same things wherever they are the same."""
    return sorted(prompts, key=lambda prompt: hashlib.sha256(f"{seed} {prompt.user}".encode()).digest())[
        :most
    ]


def _rating(judge: LanguageModel, prompts: Sequence[ChatPrompt]) -> Rating:
    replies = judge.chat(prompts, max_tokens=_REPLY_TOKENS) if prompts else []
    verdicts = [read_rating(reply.text) for reply in replies if not reply.error]
    scores = [score for score in verdicts if score is not None]
    return Rating(
        mean=fmean(scores) if scores else None,
        rated=len(scores),
        unreadable=len(verdicts) - len(scores),
        failed=len(replies) - len(verdicts),
    )
