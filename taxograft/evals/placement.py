"""Place held-out terms in the SemEval-2016 Task 13 taxonomies, from the term alone."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from taxograft import formats
from taxograft.api.proposing import place
from taxograft.engine.resources import Listener
from taxograft.errors import InputError
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.labels import name_key

# As arXiv 2505.13282 reports them. Both methods are given each term's definition.
PUBLISHED = {
    "environment": {"LORex, Llama 3.1 8B": 0.673, "TEMP": 0.455},
    "science": {"LORex, Llama 3.1 8B": 0.647, "TEMP": 0.435},
}


@dataclass(frozen=True)
class PlacementScore:
    taxonomy: str
    terms: int
    accuracy: float
    """A term that was not placed counts as wrong."""
    with_runners_up: float
    unplaced: int
    failures: int
    published: dict[str, float]


@dataclass(frozen=True)
class PlacementReport:
    scores: list[PlacementScore]


def read_training_split(path: Path) -> Taxonomy:
    """Lines of parent, tab, child."""
    edges = [line.split("\t") for line in formats.read_text(path).splitlines() if line.strip()]
    if not edges or any(len(edge) != 2 for edge in edges):
        raise InputError(f"{path}: each line must hold a parent, a tab and a child.")
    labels = dict.fromkeys(label for edge in edges for label in edge)
    return Taxonomy((Concept(label, label) for label in labels), ((a, b) for a, b in edges), language="en")


def placement(
    folder: Path | str, *, sample: int | None = None, listener: Listener | None = None, **options: Any
) -> PlacementReport:
    """For each NAME_train.taxo of the folder, place NAME_eval.terms and compare with NAME_eval.gt."""
    files = sorted(Path(folder).glob("*_train.taxo"))
    if not files:
        raise InputError(f"{folder} holds no NAME_train.taxo, with its NAME_eval.terms and NAME_eval.gt.")
    return PlacementReport([_score(file, sample, listener, options) for file in files])


def _score(
    file: Path, sample: int | None, listener: Listener | None, options: dict[str, Any]
) -> PlacementScore:
    name, taxonomy = file.name.removesuffix("_train.taxo"), read_training_split(file)
    terms, parents = (
        formats.read_text(file.with_name(f"{name}_eval.{ending}")).strip().split("\n")
        for ending in ("terms", "gt")
    )
    if len(terms) != len(parents):
        raise InputError(f"{name}_eval.terms and {name}_eval.gt must have the same number of lines.")
    cases = list(zip(terms, parents, strict=True))[:sample]
    with TemporaryDirectory() as workspace:
        result = place(
            taxonomy, [term for term, _ in cases], workspace=workspace, listener=listener, **options
        )
    found = {name_key(placed["term"]): placed for placed in result.placements}
    right = listed = 0
    for term, parent in cases:
        if placed := found.get(name_key(term)):
            right += placed["parent"] is not None and placed["parent"]["id"] == parent
            listed += any(
                choice and choice["id"] == parent for choice in (placed["parent"], *placed["runners_up"])
            )
    unplaced = sum(placed["parent"] is None for placed in result.placements)
    count = len(cases)
    return PlacementScore(
        name, count, right / count, listed / count, unplaced, len(result.failures), PUBLISHED.get(name, {})
    )
