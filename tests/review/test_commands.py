"""`review` and `apply` as a user runs them."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import taxograft
from taxograft.cli.main import app
from taxograft.errors import InputError
from taxograft.workspace.location import local_workspace
from taxograft.workspace.store import Store
from tests.review.browsing import enter, press, visit
from tests.review.scenes import SHOP, record_run, say
from tests.scripted import WordEmbedder, proposing

TAXOGRAFT = [sys.executable, "-m", "taxograft"]
PANTRY = "id,label,parent_id\r\n1,Food,\r\n2,Fruit,1\r\n3,Apples,2\r\n4,<i>Nuts</i>,1\r\n5,Almonds,4\r\n"


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.real
def test_from_expand_through_the_page_to_apply(page):
    Path("pantry.csv").write_bytes(PANTRY.encode())
    offers = {"Fruit": ["Pears", "Bricks", "Plumbs"], "<i>Nuts</i>": ["Walnuts", "Cashews"]}

    def expand(seed):
        options = {"embedder": WordEmbedder(), "validator": "none", "depth": 1, "seed": seed}
        return taxograft.expand(
            "pantry.csv", model=proposing(offers), workspace="pantry.csv.taxograft", **options
        )

    expand(seed=0)
    command = [*TAXOGRAFT, "review", "pantry.csv", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            visit(page, server.stdout.readline().strip())
            expect(page.locator("#tree")).to_contain_text("<i>Nuts</i>")
            press(page, "are")
            enter(page, "Plums")
            press(page, "a")
        finally:
            server.send_signal(signal.SIGINT)
        assert "1 undecided, 3 accepted" in server.stdout.read()
    assert server.returncode == 0
    result = run("apply", "pantry.csv")
    assert result.stdout == "Wrote pantry.reviewed.csv with 3 new concepts.\n1 still undecided.\n"
    written = Path("pantry.reviewed.csv").read_bytes().decode().splitlines(keepends=True)
    assert sorted(written) == sorted(
        [*PANTRY.splitlines(True), "6,Pears,2\r\n", "7,Plums,2\r\n", "8,Walnuts,4\r\n"]
    )
    assert {"Bricks", "Plumbs"}.isdisjoint(proposal.label for proposal in expand(seed=1).passed)


def test_review_and_apply_load_no_model_library(review):
    script = (
        "import sys; from taxograft.cli.main import app; import taxograft.review.page\n"
        "app(['review', 'shop.txt', '--sheet', 's.csv'], standalone_mode=False)\n"
        "app(['apply', 'shop.txt', 's.csv', '--accept-above', '0.8'], standalone_mode=False)\n"
        "print({'torch', 'numpy', 'langchain_core', 'langgraph', 'chromadb'} & set(sys.modules))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.endswith("with 2 new concepts.\n4 still undecided.\nset()\n")


def test_the_next_command_can_be_pasted(review):
    shown = run("review", "shop.txt", "--sheet", "my sheet.csv", "--workspace", "shop.txt.taxograft").stdout
    assert shown.endswith("Next: taxograft apply shop.txt 'my sheet.csv' --workspace shop.txt.taxograft\n")


def test_with_nothing_accepted_the_output_is_the_input_and_an_edited_one_is_kept(review):
    assert run("apply", "shop.txt").exit_code == 0
    assert Path("shop.reviewed.txt").read_bytes() == review.path.read_bytes()
    Path("shop.reviewed.txt").write_text("Mine")
    assert "shop.reviewed-2.txt" in run("apply", "shop.txt").stdout
    assert Path("shop.reviewed.txt").read_text() == "Mine"


def test_only_what_no_longer_fits_makes_apply_fail(review):
    for name in ("Cases", "Drones", "Earbuds"):
        say(review.board, name, "accept")
    waiting = run("apply", "shop.txt")
    assert (waiting.exit_code, "its parent is undecided" in waiting.stderr) == (0, True)
    review.path.write_text("\n".join(SHOP[1:]))
    changed = run("apply", "shop.txt", "-o", "out.txt")
    assert (changed.exit_code, '"Cases" under "Accessories"' in changed.stderr) == (1, True)
    assert "Shop > Cameras > Drones" in Path("out.txt").read_text()


def test_the_additions_are_exported_with_the_ids_that_the_file_gets():
    Path("plants.obo").write_text(
        "format-version: 1.2\n\n[Term]\nid: PO:0001\nname: organ\n\n"
        "[Term]\nid: PO:0002\nname: leaf\nis_a: PO:0001\n"
    )
    Path("rows.csv").write_text("parent,label\norgan,root\n")
    run(
        "apply", "plants.obo", "rows.csv", "--id-range", "500-600", "--kgcl", "new.kgcl", "--robot", "new.tsv"
    )
    assert taxograft.load("plants.reviewed.obo").label("PO:0500") == "root"
    assert "create node PO:0500 'root'" in Path("new.kgcl").read_text()
    assert "PO:0500\towl:Class\troot\tPO:0001" in Path("new.tsv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("review other.txt", "Run expand first"),
        ("apply other.txt", "Run expand first"),
        ("apply missing.txt", "no file missing.txt"),
        ("apply shop.txt missing.csv", "no file missing.csv"),
        ("apply shop.txt --accept-above 80", "less than or equal to 1"),
        ("apply shop.txt --accept-above 0 -o nowhere/out.txt", "no folder"),
        ("apply shop.txt --accept-above 0 --kgcl shop.txt", "named twice"),
        ("review shop.txt --sheet sheet.pdf", ".csv"),
    ],
)
def test_bad_usage_is_explained_and_decides_nothing(review, arguments, message):
    Path("other.txt").write_text("A > B\n")
    with pytest.raises(InputError, match=message):
        run(*arguments.split())
    assert review.board.log.current() == {}


def test_the_next_command_reads_the_file_in_the_same_way():
    Path("pantry.csv").write_bytes(PANTRY.encode())
    record_run(Store(local_workspace(Path("pantry.csv"))), taxograft.load("pantry.csv"), [])
    options = (
        "--language en --encoding utf-8 --id-range 10-99 --column id=1 --column label=2 --column parent_id=3"
    )
    shown = run("review", "pantry.csv", "--sheet", "s.csv", *options.split()).stdout
    assert shown.endswith(f"Next: taxograft apply pantry.csv s.csv {options}\n")
