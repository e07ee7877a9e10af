"""The examples that the ranker's weights are fitted on. All come from the taxonomies beside this file."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from taxograft.models.protocol import ListItem
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.language import guess_language
from taxograft.taxonomy.masking import Mask, hide_families, hide_leaves
from taxograft.validators.calibration import trial_of
from taxograft.validators.pools import pool_signals
from taxograft.validators.protocol import Candidate

HERE = Path(__file__).parent
_PLANTED_LEAVES = 12


@dataclass(frozen=True)
class Cases:
    taxonomy: int
    with_synonyms: Taxonomy
    mask: Mask
    listed: list[tuple[Candidate, bool]]
    """What list continuation offered, and whether it is good (model-labelled)."""
    planted: list[tuple[Candidate, bool]]
    """Hidden true edges, and false ones. Empty where whole families are hidden."""
    seed: Taxonomy | None = None
    """The owner's own concepts, where the visible ones include additions."""


@cache
def taxonomies() -> dict[str, Taxonomy]:
    return {path.stem: _read(path) for path in sorted((HERE / "taxonomies").glob("*.txt"))}


def all_cases() -> Iterator[Cases]:
    """Those of labels.jsonl, where good means a correct, new child."""
    rows = _rows("labels.jsonl")
    used = {name: full for name, full in taxonomies().items() if any(row["taxonomy"] == name for row in rows)}
    for number, (name, full) in enumerate(used.items()):
        strangers = [c.label for other in used.values() if other is not full for c in other]
        for hidden, hide in (("leaves", hide_leaves), ("families", hide_families)):
            mask = hide(without_synonyms(full), seed=0)
            if pools := [row for row in rows if (row["taxonomy"], row["hidden"]) == (name, hidden)]:
                planted = _planted(mask, strangers) if hidden == "leaves" else []
                yield Cases(number, full, mask, _listed(mask.visible, pools), planted)


def adapted_cases() -> Iterator[Cases]:
    """Those of adapted_pools.jsonl, where good means that the owner would add it."""
    rows = _rows("adapted_pools.jsonl")
    for number, (name, full) in enumerate(taxonomies().items()):
        seed, pools = as_owned(name), [row for row in rows if row["taxonomy"] == name]
        later = [row for row in pools if row["parent"] not in seed]
        grown = with_additions(seed, [row["parent"] for row in later])
        for taxonomy, some in ((seed, [row for row in pools if row not in later]), (grown, later)):
            if some:
                yield Cases(number, full, Mask(full, taxonomy, []), _listed(taxonomy, some), [], seed)


def as_owned(name: str) -> Taxonomy:
    """A first draft or a mature tree as it is; any other with gaps here and there."""
    bare = without_synonyms(taxonomies()[name])
    return bare if name.startswith(("sparse", "mature")) else hide_leaves(bare, seed=0).visible


def with_additions(seed: Taxonomy, ids: list[str]) -> Taxonomy:
    grown = seed.copy()
    for id in ids:
        parent, _, label = id.rpartition(" > ")
        grown.add(Concept(id, label), parent)
    return grown


def wanted_cases() -> Iterator[Cases]:
    """Those of pools.jsonl, where good means that the owner would add it."""
    rows = _rows("pools.jsonl")
    for number, (name, full) in enumerate(taxonomies().items()):
        if pools := [row for row in rows if row["taxonomy"] == name]:
            yield Cases(number, full, Mask(full, full, []), _listed(full, pools), [])


def without_synonyms(full: Taxonomy) -> Taxonomy:
    return Taxonomy((replace(concept, names=()) for concept in full), full.edges(), language=full.language)


def _rows(file: str) -> list[Any]:
    return [json.loads(line) for line in (HERE / file).read_text(encoding="utf-8").splitlines()]


def _listed(taxonomy: Taxonomy, pools: list[Any]) -> list[tuple[Candidate, bool]]:
    listed = []
    for row in pools:
        labelled = row["good"] | row["bad"]
        items = [ListItem(*item) for item in (labelled | row.get("unlabelled", {})).items()]
        signals = pool_signals(taxonomy, row["parent"], items)
        listed += [(Candidate(row["parent"], name, signals[name]), name in row["good"]) for name in labelled]
    return listed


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
    taxonomy.language = guess_language(taxonomy)
    return taxonomy
