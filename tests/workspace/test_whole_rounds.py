"""Whole rounds, with real models and a real spreadsheet program."""

import shutil
import subprocess
from pathlib import Path

import pytest

from taxograft.formats import read_rows
from tests.review.test_sheet import fill
from tests.scripted import SMALLEST_MODEL
from tests.workspace.rounds import command, concepts, edit, opened, saved

pytestmark = pytest.mark.real


@pytest.fixture(autouse=True)
def one_thread():
    """The models are tiny, and on a busy machine more threads only spin."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def file():
    """Small, since every concept costs the models time."""
    paths = ["Dairy > Milk", "Dairy > Cheese", "Fruit > Apples", "Drinks > Tea"]
    return saved("groceries.txt", "".join(f"Groceries > {path}\n" for path in paths))


def exported(file, name):
    command("review", file, "--sheet", name)
    header, *rows = read_rows(Path(name))
    return [dict(zip(header, row, strict=False)) for row in rows]


def test_expand_review_apply_edit_and_again_with_the_default_validator(file):
    options = ("--model", SMALLEST_MODEL, "--depth", 1, "--threshold", 0, "-k", 3)
    assert command("expand", file, "--only", "Dairy", *options).exit_code == 0
    rejected, deleted, kept, *_ = (row["label"] for row in exported(file, "first.xlsx") if row["score"])
    fill(
        "first.xlsx", {rejected: {"decision": "no"}, deleted: {"decision": "yes"}, kept: {"decision": "yes"}}
    )
    assert "2 new concepts" in command("apply", file, "first.xlsx", "-o", file).stdout
    edit(file, f"Groceries > Dairy > {deleted}\n", "")
    edit(file, "Groceries >", "Food >")
    assert command("expand", file, "--only", "Dairy", *options).exit_code == 0
    dropped = {p.label for p in opened(file).store.proposals() if p.reason.startswith("decided before")}
    assert dropped & {rejected, deleted}
    assert command("apply", file, "first.xlsx", "--accept-above", 0, "-o", file).exit_code == 0
    assert concepts(file).keys() & {rejected, deleted, kept} == {kept}


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_placed_terms_are_reviewed_in_a_sheet_that_libreoffice_saves(file, tmp_path):
    terms = saved("terms.txt", "Gouda\nRaspberries\nشاي أخضر\n")
    assert command("place", file, terms, "--model", SMALLEST_MODEL).exit_code == 0
    command("review", file, "--sheet", "review.xlsx", "--dropped")
    assert "runner-up" in " ".join(map(" ".join, read_rows(Path("review.xlsx"))))
    changes = {"Gouda": {"parent": "Cheese"}, "شاي أخضر": {"parent": "Tea"}}
    fill(
        "review.xlsx",
        {label: cells | {"decision": "yes"} for label, cells in changes.items()}
        | {"Raspberries": {"decision": "no"}},
    )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    windows_1252 = "csv:Text - txt - csv (StarCalc):59,34,1"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", windows_1252, "review.xlsx"],
        check=True,
        capture_output=True,
    )
    assert b"??? ????" in Path("review.csv").read_bytes()
    assert command("apply", file, "review.csv", "--accept-above", 0).exit_code == 0
    written = concepts("groceries.reviewed.txt")
    assert {label: written[label][1] for label in written.keys() - concepts(file).keys()} == {
        "Gouda": "Cheese",
        "شاي أخضر": "Tea",
    }
