"""ReLTEx's human study: sample parents, have each system expand them, and count the reviewers' votes."""

import random
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from taxograft.errors import InputError, TaxograftError
from taxograft.review.study import CRITERIA, Case, Study
from taxograft.settings import DEFAULT_MODEL
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.taxonomy.masking import Mask, hide_leaves

SAMPLED_SHARE = 0.2
System = Callable[[Taxonomy, list[str]], Sequence[Proposal]]
"""Proposes children for the given concepts of a masked taxonomy."""
Question = tuple[str, str]
"""A generated concept's id, and a criterion."""


def expanders(
    models: Sequence[str], presets: Sequence[str], seed: int, workspace: Path, **options: Any
) -> dict[str, System]:
    """A system for each model with each preset. `options` go to `taxograft.expand`."""

    def run(model: str, preset: str, visible: Taxonomy, parents: list[str]) -> Sequence[Proposal]:
        from taxograft.api.proposing import expand

        settings: dict[str, Any] = {
            "model": model,
            "preset": preset,
            "only": parents,
            "depth": 1,
            "seed": seed,
        }
        result = expand(visible, workspace=workspace, **settings | options)
        if result.failures:
            raise TaxograftError(
                f"{model} failed on {len(result.failures)} of the parents. Run again to retry."
            )
        return result.proposals

    return {
        f"{model} ({preset})": partial(run, model, preset)
        for model in models or [DEFAULT_MODEL]
        for preset in presets or ["default"]
    }


def sample_parents(mask: Mask, seed: int) -> list[str]:
    """A fifth of the concepts that are not roots and keep a visible child."""
    visible = mask.visible
    eligible = [c.id for c in visible if visible.parents(c.id) and visible.children(c.id)]
    if not eligible:
        raise InputError("A study needs a taxonomy of at least three levels.")
    return random.Random(seed).sample(eligible, max(1, round(SAMPLED_SHARE * len(eligible))))


def prepare(study: Study, taxonomy: Taxonomy, systems: Mapping[str, System], seed: int) -> None:
    """Make the cases, unless this very study has them already."""
    design = {"taxonomy": taxonomy.fingerprint(), "systems": sorted(systems), "seed": seed}
    if study.design == design:
        return
    study.require_unanswered()
    mask = hide_leaves(taxonomy, seed)
    visible, hidden = mask.visible, mask.hidden_by_parent()
    parents = sample_parents(mask, seed)
    cases = []
    for name, system in systems.items():
        generated: dict[str, dict[str, str]] = {parent: {} for parent in parents}
        for proposal in system(visible, parents):
            if proposal.passed and proposal.parent_id in generated:
                generated[proposal.parent_id][secrets.token_hex(8)] = proposal.label
        for parent, concepts in generated.items():
            if concepts:
                children, gold = (
                    visible.labels(visible.children(parent)),
                    taxonomy.labels(hidden.get(parent, ())),
                )
                cases.append(Case(name, visible.path_labels(parent), children, gold, concepts))
    if not cases:
        raise InputError(
            "No system passed a proposal under the sampled parents. Try another model or --seed."
        )
    study.begin(design, cases)


def fleiss_kappa(counts: Sequence[Sequence[int]]) -> float | None:
    """`counts` has, for each subject, the raters that chose each category. None where it is undefined."""
    raters = sum(counts[0]) if counts else 0
    if raters < 2:
        return None
    observed = fmean(sum(n * (n - 1) for n in row) / (raters * (raters - 1)) for row in counts)
    chance = sum((sum(column) / (raters * len(counts))) ** 2 for column in zip(*counts, strict=True))
    return None if chance == 1 else (observed - chance) / (1 - chance)


def panel(answered: Mapping[str, set[Question]]) -> list[str]:
    """The reviewers to count, given the questions that each has answered.

    Only questions that all of them answered count, so a reviewer who has just begun, or a mistyped name,
    would cost more answers than it brings. The panel is as many of the furthest as give the most answers.
    """

    def counted(names: list[str]) -> int:
        return len(names) * len(set.intersection(*(answered[name] for name in names)))

    furthest = sorted(answered, key=lambda name: (-len(answered[name]), name))
    return sorted(max((furthest[:size] for size in range(len(furthest), 0, -1)), key=counted, default=[]))


def report(study: Study) -> dict[str, Any]:
    """Majority votes and agreement, over the questions that the whole panel has answered. A tie is a no."""
    answers = study.answers()
    answered = {name: {q for q, votes in answers.items() if name in votes} for name in study.reviewers()}
    reviewers = panel(answered)
    questions = [
        (case.system, name, id) for case in study.cases for id in case.concepts for name in case.criteria
    ]
    complete = [
        (system, name, sum(votes[reviewer] for reviewer in reviewers))
        for system, name, id in questions
        if (votes := answers.get((id, name))) and votes.keys() >= set(reviewers)
    ]

    def majority(system: str, criterion: str) -> dict[str, Any]:
        yeses = [yes for *asked, yes in complete if asked == [system, criterion]]
        return {
            "share": fmean(2 * yes > len(reviewers) for yes in yeses) if yeses else None,
            "concepts": len(yeses),
            "ties": sum(2 * yes == len(reviewers) for yes in yeses),
        }

    def kappa(criteria: Sequence[str]) -> float | None:
        return fleiss_kappa([(yes, len(reviewers) - yes) for _, name, yes in complete if name in criteria])

    systems = study.design["systems"] if study.design else []
    return {
        "questions": len(questions),
        "answered_by_all": len(complete),
        "reviewers": {name: len(given) for name, given in answered.items()},
        "panel": reviewers,
        "systems": {system: {name: majority(system, name) for name in CRITERIA} for system in systems},
        "kappa": {name: kappa([name]) for name in CRITERIA} | {"all": kappa(list(CRITERIA))},
    }
