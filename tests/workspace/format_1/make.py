"""How this folder was made. Run it in an empty folder, with the package of commit af9f312.

The models are scripted, so that the names are known. `expected.json` is what that commit made of the result.
"""

import csv
import json
import shutil
from pathlib import Path

import taxograft
from taxograft.evals.study import expanders, prepare, report
from taxograft.review.file_review import FileReview
from taxograft.review.study import Study
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.location import local_workspace
from taxograft.workspace.store import Store
from tests.extraction.files import answering
from tests.scripted import WordEmbedder, proposing

file = Path("shop.csv")
file.write_text(
    "id,label,parent,synonyms\n1,Shop,,\n2,Dairy,1,\n3,Milk,2,\n4,Cheese,2,\n5,Brie,4,\n6,Drinks,1,\n"
    "7,Tea,6,\n8,Coffee,6,\n9,Juice,6,\n10,Pipes,1,\n11,1 inch,10,\n12,2 inch,10,\n"
)
store = Store(local_workspace(file))
names = {
    "Dairy": ["Yogurt", "Butter", "Cream", "Kefir", "Milk"],
    "Yogurt": ["Greek Yogurt"],
    "Drinks": ["Soda", "Java", "Cider"],
    "Pipes": ["1/2 inch", "3/4 inch"],
    "3/4 inch": ["Copper"],
}
common = {"workspace": store.folder, "embedder": WordEmbedder(), "language": "en"}
taxograft.expand(file, model=proposing(names), validator="semantic-v1", threshold=0.0, depth=1, **common)
taxograft.expand(file, model=proposing(names), validator="none", min_accepted=1, **common)
taxograft.place(file, ["Green Tea"], model=answering("1"), **common)
taxograft.extract([{"id": "cheeses", "text": "Gouda is a kind of cheese."}], into=file, read="none", **common)

review = FileReview(file, store)
ids = {entry.label: entry.id for entry in review.board.entries.values()}
for name, decision, details in [
    ("Yogurt", "rename", {"label": "Yoghurt"}),
    ("Greek Yogurt", "accept", {}),
    ("Butter", "reject", {}),
    ("Kefir", "move", {"parent": "Drinks"}),
    ("Java", "synonym", {"synonym_of": "Coffee"}),
    ("Soda", "accept", {}),
    ("Soda", "undo", {}),
    ("1/2 inch", "reject", {}),
    ("3/4 inch", "accept", {}),
    ("Copper", "accept", {}),
    ("Cream", "move", {"parent": ids["3/4 inch"]}),
]:
    decide(review.board, Answer.parse([{"id": ids[name], "decision": decision, **details}]))
review.write_sheet(Path("exported.csv"))
with Path("sheet.csv").open("w") as sheet:
    csv.writer(sheet).writerows([("parent", "label", "decision"), ("Cheese", "Gouda", "yes")])
taxograft.apply(file, "sheet.csv", out="applied.csv", workspace=store.folder)
Path("sheet.csv").unlink()

study = Study(Store(store.folder / "study"))
model = proposing(lambda parent: [f"Other {parent}"])
systems = expanders([], [], 0, store.folder / "study", embedder=WordEmbedder(), validator="none")
systems = {name: lambda *given, run=run: run.func(model, "default", *given) for name, run in systems.items()}
prepare(study, taxograft.load(file), systems, 0)
for case in study.cases:
    for concept in case.concepts:
        for criterion in case.criteria:
            for reviewer in ("A", "B"):
                study.record(reviewer, concept, criterion, criterion != "NR")

board = FileReview(file, store).board
states = sorted([*board.path(entry), entry.label, entry.state] for entry in board.shown())
Path("expected.json").write_text(json.dumps({"states": states, "study": report(study)}) + "\n")
for running in list(store.folder.rglob("running")):
    shutil.rmtree(running)
store.folder.rename("workspace")
