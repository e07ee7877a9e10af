"""Draw additions of both presets, shuffled blind for labelling; then score the labels.

    python benchmarks/precision_sample.py draw SHEET.csv FILE...
    python benchmarks/precision_sample.py score SHEET.csv

In the sheet's `good` column put y where the addition is a correct child, at its siblings' level, and
not redundant, and n where it is not. Which preset made which row is in SHEET.key.json.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import taxograft
from taxograft.formats import read_rows, write_rows

CONCEPTS = {"default": 80, "paper": 12}
# The paper's recursion is slow, and only adds to its errors.
SETTINGS: dict[str, dict[str, Any]] = {"default": {}, "paper": {"depth": 1}}
DRAWN = {"default": 200, "paper": 80}
SEED = 8


def additions(file: str, preset: str, expanded: Counter[str]) -> list[dict[str, Any]]:
    taxonomy = taxograft.load(file)
    concepts = [concept.id for concept in taxonomy if taxonomy.parents(concept.id)]
    random.Random(SEED).shuffle(concepts)
    concepts = concepts[: CONCEPTS[preset]]
    with TemporaryDirectory() as workspace:
        result = taxograft.expand(
            taxonomy, only=concepts, preset=preset, workspace=workspace, **SETTINGS[preset]
        )
    places = {id: "inner" if taxonomy.children(id) else "leaf" for id in concepts}
    recursed = {p.parent_id for p in result.proposals if p.level == 2}
    expanded.update(f"{preset} {place}" for place in (*places.values(), *["second level"] * len(recursed)))
    rows = []
    for proposal in result.passed:
        earlier = [p.label for p in result.passed if p.parent_id == proposal.parent_id]
        siblings = (
            taxonomy.labels(taxonomy.children(proposal.parent_id)) + earlier[: earlier.index(proposal.label)]
        )
        rows.append(
            {
                "preset": preset,
                "file": Path(file).name,
                "place": places.get(proposal.parent_id, "second level"),
                "score": proposal.score,
                "shown": [" > ".join(proposal.path), "; ".join(siblings), proposal.label],
            }
        )
    return rows


def draw(sheet: Path, files: list[str]) -> None:
    chance, expanded, made = random.Random(SEED), Counter[str](), Counter[str]()
    rows = []
    for preset, wanted in DRAWN.items():
        pool = [row for file in files for row in additions(file, preset, expanded)]
        made.update(f"{preset} {row['place']}" for row in pool)
        rows += chance.sample(pool, min(wanted, len(pool)))
    chance.shuffle(rows)
    write_rows(sheet, [["path", "siblings", "addition", "good"], *([*row.pop("shown"), ""] for row in rows)])
    sheet.with_suffix(".key.json").write_text(json.dumps({"rows": rows, "expanded": expanded, "made": made}))


def score(sheet: Path) -> None:
    key = json.loads(sheet.with_suffix(".key.json").read_text())
    good, labelled = Counter[str](), Counter[str]()
    for row, cells in zip(key["rows"], read_rows(sheet)[1:], strict=True):
        bands = [f"score from {cut}" for cut in (0.8, 0.85) if row["score"] >= cut]
        groups = [f"{row['preset']} {group}" for group in ("all", row["place"], row["file"], *bands)]
        labelled.update(groups)
        good.update(groups if cells[3].lower() == "y" else ())
    for group in sorted(labelled):
        concepts = key["expanded"].get(group)
        rate = f", {key['made'][group] / concepts:.2f} a concept of {concepts}" if concepts else ""
        print(f"{group}: {good[group]} of {labelled[group]} ({good[group] / labelled[group]:.0%}){rate}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["draw", sheet, *files] if files:
            draw(Path(sheet), files)
        case ["score", sheet]:
            score(Path(sheet))
        case _:
            sys.exit(__doc__)
