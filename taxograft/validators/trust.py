"""How far a model can be believed: it judges the user's own hidden leaves, mixed with planted faults."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from taxograft.errors import ModelError
from taxograft.formats import from_inline
from taxograft.models.protocol import LanguageModel
from taxograft.prompts.briefing import Briefing
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.masking import hide_leaves
from taxograft.validators.family_judge import FamilyJudge
from taxograft.validators.protocol import Candidate

CALLS = 6
_OWN_FAMILIES = 4
_NAMES_OF_EACH_KIND = 3
_FEWEST_OWN = 4
# Keeping everything, or nothing, scores a half. A real taxonomy's own leaves are often debatable.
_LEAST_ACCURACY, _LEAST_OWN_ACCURACY, _LEAST_PLAIN_ACCURACY = 0.75, 0.6, 0.7

# A user's file seldom holds the subtler faults, and a small one has no leaves to spare.
_HOME = {
    "Home": {"Furniture": {"Seating": ["Sofas", "Stools"], "Beds": []}, "Tools": ["Hammers", "Spanners"]}
}
_HOME_CASES = {
    "Furniture": (["Tables", "Wardrobes", "Desks"], ["Armchairs", "Cheap Furniture", "Chisels"]),
    "Tools": (["Saws", "Pliers", "Screwdrivers"], ["Wrenches", "Heavy Tools", "Claw Hammers"]),
}

Case = tuple[Candidate, bool]


@dataclass(frozen=True)
class Trust:
    believed: bool
    summary: str


def measure_trust(model: LanguageModel, briefing: Briefing, seed: int) -> Trust:
    home = from_inline(_HOME)
    known = [
        (Candidate(home.resolve(parent), label), label in good)
        for parent, (good, bad) in _HOME_CASES.items()
        for label in sorted(good + bad)
    ]
    visible, own = _own_cases(briefing.seed, seed) if len(briefing.seed) else (briefing.seed, [])
    ours = _outcomes(model, Briefing(home, model.window), known)
    # A small model is slow too, and need not be asked on once it has failed the plain cases.
    hopeless = _accuracy(ours) < _LEAST_PLAIN_ACCURACY and not any(error for _, _, error in ours)
    theirs = [] if hopeless else _outcomes(model, replace(briefing, seed=visible, precedents=()), own)
    both = ours + theirs
    if error := next((error for _, _, error in both if error), ""):
        raise ModelError(f"Cannot test {model.name} as a judge: {error}. The same command tries again.")
    believed = _accuracy(both) >= _LEAST_ACCURACY and (not theirs or _accuracy(theirs) >= _LEAST_OWN_ACCURACY)
    kept, stopped = (f"{sum(marks)} of {len(marks)}" for marks in (_marks(both, True), _marks(both, False)))
    verdict = "its verdicts stand" if believed else "it is not believed as a judge"
    return Trust(
        believed,
        f"{model.name} kept {kept} real concepts and stopped {stopped} planted faults, so {verdict}.",
    )


def _own_cases(taxonomy: Taxonomy, seed: int) -> tuple[Taxonomy, list[Case]]:
    """Under a few parents: their hidden leaves, one from deeper down if there is any, and strangers."""
    mask, chance = hide_leaves(taxonomy, seed, share=min(0.2, 60 / len(taxonomy))), random.Random(seed)
    families = sorted(mask.hidden_by_parent().items(), key=lambda family: -len(family[1]))
    cases: list[Case] = []
    unused = [leaf for leaf in mask.hidden if not any(leaf in own for _, own in families[:_OWN_FAMILIES])]
    for parent, leaves in families[:_OWN_FAMILIES]:
        branch = set(taxonomy.path(parent)[-2:])
        deeper = [leaf for leaf in unused if parent in taxonomy.ancestors(leaf)]
        strangers = [leaf for leaf in unused if branch.isdisjoint(taxonomy.ancestors(leaf))]
        faults = [*deeper[:1], *strangers][:_NAMES_OF_EACH_KIND]
        unused = [leaf for leaf in unused if leaf not in faults]
        mixed = [*leaves[:_NAMES_OF_EACH_KIND], *faults]
        cases += [
            (Candidate(parent, taxonomy.label(id)), id in leaves) for id in chance.sample(mixed, len(mixed))
        ]
    return mask.visible, cases if sum(good for _, good in cases) >= _FEWEST_OWN else []


def _outcomes(
    model: LanguageModel, briefing: Briefing, cases: Sequence[Case]
) -> list[tuple[bool, bool, str]]:
    """Whether each name is good, whether the model was right about it, and any failure to ask."""
    found = FamilyJudge(model, briefing, None).assess(briefing.seed, [candidate for candidate, _ in cases])
    return [
        (good, bool(one.evidence) and good == (not one.objection), one.error)
        for (_, good), one in zip(cases, found, strict=True)
    ]


def _marks(outcomes: Sequence[tuple[bool, bool, str]], kind: bool) -> list[bool]:
    return [right for good, right, _ in outcomes if good == kind]


def _accuracy(outcomes: Sequence[tuple[bool, bool, str]]) -> float:
    """Good names and faults weigh the same."""
    shares = [sum(marks) / len(marks) for kind in (True, False) if (marks := _marks(outcomes, kind))]
    return sum(shares) / len(shares)
