"""The examples that the ranker's weights are fitted on. All come from the taxonomies beside this file."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.masking import Mask, hide_families, hide_leaves
from taxograft.validators.calibration import trial_of
from taxograft.validators.protocol import Candidate

HERE = Path(__file__).parent
_PLANTED_LEAVES = 12


@dataclass(frozen=True)
class Cases:
    taxonomy: int
    with_synonyms: Taxonomy
    mask: Mask
    listed: list[tuple[Candidate, bool]]
    """What list continuation offered, and whether it is a correct, new child (model-labelled)."""
    planted: list[tuple[Candidate, bool]]
    """Hidden true edges, and false ones. Empty where whole families are hidden."""


def all_cases() -> Iterator[Cases]:
    rows = [json.loads(line) for line in (HERE / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    taxonomies = {path: _read(path) for path in sorted((HERE / "taxonomies").glob("*.txt"))}
    for number, (path, full) in enumerate(taxonomies.items()):
        strangers = [c.label for other in taxonomies.values() if other is not full for c in other]
        bare = Taxonomy((replace(concept, names=()) for concept in full), full.edges())
        for hidden, hide in (("leaves", hide_leaves), ("families", hide_families)):
            mask = hide(bare, seed=0)
            listed = [
                (Candidate(row["parent"], label, logprob), verdict == "good")
                for row in rows
                if (row["taxonomy"], row["hidden"]) == (path.stem, hidden)
                for verdict in ("good", "bad")
                for label, logprob in row[verdict].items()
            ]
            if listed:
                planted = _planted(mask, strangers) if hidden == "leaves" else []
                yield Cases(number, full, mask, listed, planted)


def _planted(mask: Mask, strangers: list[str]) -> list[tuple[Candidate, bool]]:
    trial = trial_of(replace(mask, hidden=mask.hidden[:_PLANTED_LEAVES]), seed=0)
    faults = [candidate for candidates in trial.faults.values() for candidate in candidates]
    # A name from another field has no rival parent to give it away.
    foreign = random.Random(len(mask.full)).sample(strangers, 2 * len(trial.true))
    faults += [Candidate(edge.parent, label) for edge, label in zip(trial.true * 2, foreign, strict=True)]
    return [(c, True) for c in trial.true] + [(c, False) for c in faults]


def _read(path: Path) -> Taxonomy:
    taxonomy = Taxonomy()
    above: list[str] = []
    for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
        del above[(len(line) - len(line.lstrip())) // 2 :]
        label, *synonyms = (name.strip() for name in line.split("|"))
        parent = above[-1] if above else None
        above.append(f"{parent} > {label}" if parent else label)
        taxonomy.add(Concept(above[-1], label).with_synonyms(*synonyms), parent)
    return taxonomy
