"""Hidden true edges, and planted faults of each kind, for a validator to tell apart."""

import random
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from taxograft.evals.rounds import mask_of, sampled
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import name_key, readable
from taxograft.taxonomy.masking import Mask
from taxograft.taxonomy.negatives import NEGATIVE_KINDS
from taxograft.validators.calibration import trial_of
from taxograft.validators.protocol import Candidate

FAULT_KINDS = (*NEGATIVE_KINDS, "synonym", "accessory", "malformed")
_ACCESSORIES = re.compile(r"(.+?) (?:parts (?:&|and) accessories|accessories|parts)", re.IGNORECASE)


@dataclass(frozen=True)
class Exam:
    visible: Taxonomy
    """All that the validator may learn from."""
    true: list[Candidate]
    faults: dict[str, list[Candidate]]
    originals: list[str]
    """For each synonym among the faults, the id of the concept that it names."""
    grown: Taxonomy
    """With the hidden true edges added, whose leaves are the parents of the reversed edges."""


def set_exam(taxonomy: Taxonomy, seed: int, kinds: Collection[str], most: int | None) -> Exam:
    """What is hidden does not depend on `kinds` or `most`, so one trained validator serves them all."""
    mask = mask_of(taxonomy, seed)
    visible = mask.visible
    unsaid = _synonyms_to_hide(visible, seed)
    visible = Taxonomy(
        (replace(concept, names=()) if concept.id in unsaid else concept for concept in visible),
        visible.edges(),
        language=visible.language,
        deprecated=visible.deprecated,
    )
    leaves = sampled(mask.hidden, most, seed)
    trial = trial_of(Mask(taxonomy, visible, leaves), seed)
    grown = visible.copy()
    for leaf, edge in zip(leaves, trial.true, strict=True):
        grown.add(taxonomy[leaf], edge.parent)
    originals = sampled(list(unsaid), most, seed) if "synonym" in kinds else []
    chance = random.Random(seed)
    faults = trial.faults | {
        "reversed": [Candidate(leaf, taxonomy.label(taxonomy.parents(leaf)[0])) for leaf in leaves],
        "synonym": [Candidate(visible.parents(id)[0], unsaid[id]) for id in originals],
        "accessory": sampled(list(_accessories(mask)), most, seed),
        "malformed": [Candidate(edge.parent, malformed(edge.label, chance)) for edge in trial.true],
    }
    chosen = {kind: faults[kind] for kind in FAULT_KINDS if kind in kinds and faults.get(kind)}
    return Exam(visible, trial.true, chosen, originals, grown)


def malformed(label: str, chance: random.Random) -> str:
    """A slip of generation that cleaning cannot see, like the paper's "Sho Emission Trading"."""
    parts = readable(label).split()
    fragment = "".join(chance.choice(letters) for letters in ("bdgkpstv", "hlr", "aeiou"))
    slips = [
        [fragment.capitalize() if label[0].isupper() else fragment, *parts],
        [*parts, parts[-1]],
    ]
    if len(parts[-1]) > 6:
        slips.append([*parts[:-1], parts[-1][: len(parts[-1]) * 2 // 3]])
    is_camel_case = " " not in label and "_" not in label and len(parts) > 1
    return ("" if is_camel_case else " ").join(chance.choice(slips))


def _synonyms_to_hide(taxonomy: Taxonomy, seed: int) -> dict[str, str]:
    """For half of the concepts that have one, a synonym that no comparison of spellings would catch."""
    chance = random.Random(seed)
    chosen = {}
    for concept in taxonomy:
        names = [
            name
            for name in (n.text for n in concept.names if n.means_the_same and not n.language)
            if name_key(name) != name_key(concept.label) and set(taxonomy.named(name)) <= {concept.id}
        ]
        if names and taxonomy.parents(concept.id):
            chosen[concept.id] = chance.choice(names)
    return dict(sampled(list(chosen.items()), len(chosen) // 2 + 1, seed))


def _accessories(mask: Mask) -> Iterator[Candidate]:
    """Hidden children of "Camera Accessories" under "Cameras", unless the taxonomy files them so itself."""
    for parent, children in mask.hidden_by_parent().items():
        if match := _ACCESSORIES.fullmatch(readable(mask.full.label(parent))):
            for product in mask.visible.named(match[1])[:1]:
                for child in children:
                    if product not in mask.full.ancestors(child):
                        yield Candidate(product, mask.full.label(child))
