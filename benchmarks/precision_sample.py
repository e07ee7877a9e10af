"""Draw additions for blind labelling; then score the labels.

    python benchmarks/precision_sample.py draw SHEET.csv GROUP CONCEPTS FILE... [SETTING=VALUE...]
    python benchmarks/precision_sample.py score SHEET.csv [COLUMN]

`draw` expands up to CONCEPTS random concepts of each file, and shuffles the additions into the sheet. With
the setting documents=FILE, it extracts from those into the whole taxonomy instead. In the sheet's `good`
column put y where the owner would add it: a correct child, at its siblings' level, neither redundant nor
empty. Where each row came from is in SHEET.key.json. FILE.obvious.json, if there is one, gives for some
parents the children that anyone would name, each as a list of wordings.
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
from taxograft.taxonomy.labels import name_key

HEADER = ["path", "siblings", "addition", "good"]
SEED = 10


def expansion(file: Path, count: int, settings: dict[str, Any]) -> dict[str, Any]:
    taxonomy = taxograft.load(file)
    concepts = [concept.id for concept in taxonomy]
    concepts = random.Random(SEED).sample(concepts, min(count, len(concepts)))
    with TemporaryDirectory() as workspace:
        if "documents" in settings:
            result = taxograft.extract(into=taxonomy, workspace=workspace, **settings)
        else:
            result = taxograft.expand(taxonomy, only=concepts, workspace=workspace, **settings)
    places = {id: "inner" if taxonomy.children(id) else "leaf" for id in concepts}
    additions = []
    for proposal in result.passed:
        family = [p.label for p in result.passed if p.parent_id == proposal.parent_id]
        owners = taxonomy.labels(taxonomy.children(proposal.parent_id))
        siblings = "; ".join(owners + family[: family.index(proposal.label)])
        shown = [" > ".join(proposal.path), siblings, proposal.label]
        additions.append([places.get(proposal.parent_id, "second level"), proposal.score, *shown])
    listed = file.with_suffix(".obvious.json")
    obvious = json.loads(listed.read_text(encoding="utf-8")) if listed.exists() else {}
    passed = {(proposal.parent, name_key(proposal.label)) for proposal in result.passed}
    found = [
        any((parent, name_key(wording)) in passed for wording in wordings)
        for parent, children in obvious.items()
        for wordings in children
    ]
    return {"concepts": Counter(places.values()), "obvious": [sum(found), len(found)], "additions": additions}


def draw(sheet: Path, group: str, count: int, arguments: list[str]) -> None:
    settings = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    key_file = sheet.with_suffix(".key.json")
    key = json.loads(key_file.read_text(encoding="utf-8")) if key_file.exists() else {}
    for file in (Path(argument) for argument in arguments if "=" not in argument):
        key.setdefault(group, {})[file.stem] = expansion(file, count, settings)
    key_file.write_text(json.dumps(key, ensure_ascii=False), encoding="utf-8")
    labels = labels_in(sheet) if sheet.exists() else {}
    rows = sorted(
        {tuple(row[2:]) for runs in key.values() for run in runs.values() for row in run["additions"]}
    )
    random.Random(SEED).shuffle(rows)
    write_rows(sheet, [HEADER, *([*row, labels.get(row, "")] for row in rows)])


def labels_in(sheet: Path, column: str = "good") -> dict[tuple[str, ...], str]:
    header, *rows = read_rows(sheet)
    return {
        tuple(cells[:3]): dict(zip(header, cells, strict=False)).get(column, "").lower() for cells in rows
    }


def score(sheet: Path, column: str = "good") -> None:
    labels = labels_in(sheet, column)
    for group, runs in json.loads(sheet.with_suffix(".key.json").read_text(encoding="utf-8")).items():
        concepts = sum((Counter(run["concepts"]) for run in runs.values()), Counter[str]())
        found, obvious = map(sum, zip(*(run["obvious"] for run in runs.values()), strict=True))
        print(f"{group}: concepts {dict(concepts)}; {found} of {obvious} obvious children")
        good, made = Counter[str](), Counter[str]()
        for name, run in runs.items():
            for place, _, *shown in run["additions"]:
                made.update(["all", place, name])
                good.update({"y": ["all", place, name], "n": []}[labels[tuple(shown)]])
        for part in made:
            among = concepts.total() if part == "all" else concepts[part]
            rate = f", {good[part] / among:.2f} good a concept" if among else ""
            print(f"  {part}: {good[part]} of {made[part]} ({good[part] / made[part]:.0%}){rate}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["draw", sheet, group, count, *arguments] if arguments:
            draw(Path(sheet), group, int(count), arguments)
        case ["score", sheet, *column] if len(column) < 2:
            score(Path(sheet), *column)
        case _:
            sys.exit(__doc__)
