"""A workspace that the first release wrote; format_1/make.py says how."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import taxograft
from taxograft.evals.study import report
from taxograft.folders import cache_folder
from taxograft.review.file_review import FileReview
from taxograft.review.study import Study
from taxograft.taxonomy import Evidence
from taxograft.workspace import migration
from taxograft.workspace.decisions import Rejections
from taxograft.workspace.location import local_workspace
from taxograft.workspace.store import Store
from tests.review.scenes import named, propose
from tests.review.test_sheet import fill

RELEASED = Path(__file__).parent / "format_1"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())
FILE, FOLDER = Path("shop.csv"), Path("shop.csv.taxograft")


@pytest.fixture(autouse=True)
def released(own_folders):
    shutil.copy(RELEASED / FILE, FILE)
    shutil.copytree(RELEASED / "workspace", FOLDER)


def opened():
    return FileReview(FILE, Store(local_workspace(FILE))).board


def rows(folder, query):
    with closing(sqlite3.connect(f"file:{folder}/workspace.sqlite?mode=ro", uri=True)) as db:
        return db.execute(query).fetchall()


def test_every_decision_holds_and_writes_the_same_file():
    board = opened()
    assert sorted([*board.path(e), e.label, e.state] for e in board.shown()) == EXPECTED["states"]
    taxograft.apply(FILE, out="out.csv", workspace=FOLDER)
    assert Path("out.csv").read_bytes() == (RELEASED / "applied.csv").read_bytes()


@pytest.mark.parametrize("part", ["", "study"])
def test_nothing_is_lost(part):
    Store(FOLDER / part)
    whole = [f"SELECT * FROM {table}" for table in ("meta", "runs", "items", "snapshots", "study_answers")]
    for query in (*whole, "SELECT number, run_id, verdict, proposal ->> 'label' FROM proposals"):
        assert set(rows(RELEASED / "workspace" / part, query)) <= set(rows(FOLDER / part, query))


def test_the_study_reports_the_same():
    assert report(Study(Store(FOLDER / "study"))) == EXPECTED["study"] | {"panel": ["A", "B"]}


def test_scores_evidence_and_language_say_what_really_happened():
    board = opened()
    yogurt, copper, gouda = (named(board, name).proposal for name in ("Yogurt", "Copper", "Gouda"))
    assert (yogurt.score, yogurt.made_by, yogurt.language) == (0.0021, ["ScriptedChat"], "en")
    assert copper.score is None
    assert gouda.evidence == (Evidence("quote", "patterns", "Gouda is a kind of cheese.", "cheeses"),)


def test_a_rejection_stays_with_its_name_where_ids_have_changed():
    board = opened()
    rejections = Rejections(board.store, board.taxonomy)
    assert rejections.covers(propose(board.taxonomy, "Pipes", "1/2 inch"))
    assert not rejections.covers(propose(board.taxonomy, "Pipes", "12 inch"))


def test_old_steps_can_be_undone():
    board = opened()
    assert board.log.undo("page:").ids == [named(board, "Cream").id]
    board.refresh()
    assert named(board, "Cream").state == "undecided"


def test_a_workspace_in_the_cache_migrates_too():
    name = hashlib.sha256(bytes(FILE.resolve())).hexdigest()[:16]
    shutil.move(FOLDER, cache_folder("workspaces") / name)
    assert len(taxograft.apply(FILE).additions) == 7


def test_a_migration_that_breaks_off_changes_nothing(monkeypatch):
    monkeypatch.setattr(migration, "_migrate_decisions", None)
    with pytest.raises(TypeError):
        Store(FOLDER)
    assert rows(RELEASED / "workspace", "SELECT * FROM proposals") == rows(FOLDER, "SELECT * FROM proposals")


def test_a_sheet_of_the_first_release_still_counts():
    sheet = shutil.copy(RELEASED / "exported.csv", "exported.csv")
    fill(sheet, {"1/2 inch": {"decision": "accept", "label": "Half inch"}, "Kefir": {"decision": "reject"}})
    result = taxograft.apply(FILE, sheet)
    labels = {addition.label for addition in result.additions}
    assert ("Half inch" in labels, "Kefir" in labels, "Gouda" in labels) == (True, False, True)
    assert (result.left_out, named(opened(), "1/2 inch").label) == ([], "Half inch")
