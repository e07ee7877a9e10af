"""Measure the default method with a strong model, beside that model under the paper's prompt.

    python benchmarks/strong_model.py faults MODEL CASES.json FOLDER
    python benchmarks/strong_model.py draw MODEL PAPERS_MODEL SHEET.csv FILE...
    python benchmarks/strong_model.py score SHEET.csv

`faults` has the judge assess good names mixed with planted faults; CASES names its taxonomies within FOLDER.
`draw` expands the same concepts both ways and shuffles the additions for blind labels: y in `good` where one
is a correct child, at its siblings' level, not redundant, and worth having. With `replay:` models, run a
command again until no prompt awaits an answer.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from taxograft.evals.rounds import sampled
from taxograft.evals.system import System
from taxograft.formats import read_rows, write_rows
from taxograft.validators.protocol import Candidate

CONCEPTS = 20
SEED = 14
SAMPLE_SEED = 15


def faults(model: str, cases: Path, folder: Path) -> None:
    passed, asked = Counter[str](), Counter[str]()
    for file, rows in json.loads(cases.read_text(encoding="utf-8")).items():
        system = System.of(model=model)
        taxonomy = system.read(folder / file)
        validation = system.validation(taxonomy)
        random.Random(SEED).shuffle(rows)
        candidates = [Candidate(taxonomy.resolve(parent), name) for parent, name, _ in rows]
        for (parent, name, kind), found in zip(
            rows, validation.validator.assess(taxonomy, candidates), strict=True
        ):
            asked[kind] += not found.error
            passed[kind] += (passes := found.passes(validation.threshold))
            if not found.error and passes != (kind == "good"):
                print(f"{kind}: {parent} > {name}: {found.objection or 'passed'} {found.details}")
    for kind in sorted(asked):
        print(f"{kind}: {passed[kind]} of {asked[kind]} passed")


def draw(model: str, papers_model: str, sheet: Path, files: list[str]) -> None:
    systems = {
        "default": System.of(model=model),
        "paper": System.of(model=papers_model, preset="paper", validator="none"),
    }
    rows: dict[tuple[str, ...], list[str]] = {}
    calls = failures = 0
    for file in files:
        taxonomy = systems["default"].read(Path(file))
        inner = [concept.id for concept in taxonomy if taxonomy.children(concept.id)]
        leaves = [concept.id for concept in taxonomy if not taxonomy.children(concept.id)]
        concepts = sampled(inner, CONCEPTS // 2, SAMPLE_SEED) + sampled(leaves, CONCEPTS // 2, SAMPLE_SEED)
        for name, system in systems.items():
            result = system.but(only=concepts, depth=1, wave_size=CONCEPTS).expand(taxonomy)
            calls += result.usage["calls"] * (name == "default")
            failures += len(result.failures)
            for proposal in result.passed:
                children = "; ".join(taxonomy.labels(taxonomy.children(proposal.parent_id)))
                rows.setdefault(
                    (Path(file).name, " > ".join(proposal.path), children, proposal.label), []
                ).append(name)
    print(f"{calls} calls for {CONCEPTS * len(files)} concepts; {failures} failed")
    # A name that both give has one row, and a family's rows stand together in the order of the alphabet.
    order = sorted(rows)
    write_rows(sheet, [["taxonomy", "path", "children", "addition", "good"], *([*row, ""] for row in order)])
    sheet.with_suffix(".key.json").write_text(json.dumps([rows[row] for row in order]))


def score(sheet: Path) -> None:
    counts: Counter[Any] = Counter()
    for systems, cells in zip(
        json.loads(sheet.with_suffix(".key.json").read_text()), read_rows(sheet)[1:], strict=True
    ):
        counts.update(
            (system, file, cells[4].lower() == "y") for system in systems for file in ("all", cells[0])
        )
    for system, file in sorted({key[:2] for key in counts}):
        good, bad = counts[system, file, True], counts[system, file, False]
        print(f"{system}, {file}: {good} good and {bad} bad ({good / (good + bad):.1%})")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["faults", model, cases, folder]:
            faults(model, Path(cases), Path(folder))
        case ["draw", model, papers_model, sheet, *files] if files:
            draw(model, papers_model, Path(sheet), files)
        case ["score", sheet]:
            score(Path(sheet))
        case _:
            sys.exit(__doc__)
