import csv
import shutil
import subprocess
import tempfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import taxograft
from taxograft.errors import InputError
from taxograft.formats import read_rows, write_rows
from taxograft.review.file_review import FileReview
from taxograft.workspace.store import Store
from tests.review.scenes import SHOP, named, propose, record_run, say

AWKWARD = [
    "007",
    "1-2",
    "=SUM(A1)",
    "TRUE",
    "NA",
    'Washers, "dryers"',
    "Crème",
    "<b>Bold</b>",
    "1e5",
    "+ Plus",
]


def fill(sheet, changes):
    """Edit cells as a reviewer would: `changes` has, for a row's label, the new text of some columns."""
    header, *rows = read_rows(sheet)
    edited = [dict(zip(header, row, strict=False)) for row in rows]
    write_rows(
        sheet, [header, *([(row | changes.get(row["label"], {})).get(c) for c in header] for row in edited)]
    )


def applied(review, sheet=None, **options):
    result = taxograft.apply(review.path, sheet, workspace=review.store.folder, **options)
    grown = result.taxonomy
    result.paths = {
        " > ".join(grown.path_labels(c.id)[1:]) for c in grown if c.id not in review.board.taxonomy
    }
    return result


def typed(text, name="typed.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_filled_sheet_accepts_renames_moves_and_rejects(review, name):
    assert review.write_sheet(Path(name), dropped=True) == 7
    fill(
        name,
        {
            "Headphones": {"decision": "Accept ", "label": "Headsets"},
            "Earbuds": {"decision": "y", "parent": "Headsets"},
            "Wireless Earbuds": {"decision": "NO"},
            "Cases": {"decision": "accept", "parent": "Cameras > Accessories"},
            "Turntables": {"decision": "accept"},
        },
    )
    result = applied(review, name)
    assert result.paths == {
        "Audio > Headsets",
        "Audio > Headsets > Earbuds",
        "Cameras > Accessories > Cases",
        "Audio > Turntables",
    }
    assert (result.undecided, result.left_out) == (2, [])
    assert applied(review).paths == applied(review, name, out=review.path).paths == result.paths
    for sheet in (name, shutil.copy(name, f"copy of {name}")):
        again = applied(review, sheet)
        assert (again.additions, again.left_out, again.already_there) == ([], [], 4)


def test_a_sheet_without_its_ids_still_decides_the_proposals(review):
    sheet = typed(
        "Parent;Label;Decision\nAccessories;cases;reject\nAudio;Headphones;yes\nHeadphones;Earbuds;\n"
    )
    assert applied(review, sheet).paths == {"Audio > Headphones"}
    review.refresh()
    assert named(review.board, "Cases").state == "rejected"


def test_an_untouched_row_yields_to_the_page_and_a_cleared_one_is_undecided(review):
    for name in ("Cases", "Drones"):
        say(review.board, name, "accept")
    review.write_sheet(sheet := Path("sheet.csv"))
    say(review.board, "Cases", "reject")
    say(review.board, "Headphones", "accept")
    fill(sheet, {"Drones": {"decision": ""}, "Loudspeakers": {"decision": "accept"}})
    assert applied(review, sheet).paths == {"Audio > Headphones", "Audio > Loudspeakers"}
    fill(sheet, {"Loudspeakers": {"decision": ""}})
    assert applied(review, sheet).paths == {"Audio > Headphones"}


def test_a_copied_row_is_a_concept_of_the_reviewers_own(review):
    review.write_sheet(sheet := Path("sheet.csv"))
    fill(sheet, {"Cases": {"decision": "accept"}})
    header, *rows = read_rows(sheet)
    (cases,) = (row for row in rows if row[1] == "Cases")
    write_rows(sheet, [header, [cases[0], "Straps", *cases[2:]], *rows])
    assert applied(review, sheet).paths == {"Phones > Accessories > Cases", "Phones > Accessories > Straps"}


def test_rows_that_do_not_fit_are_listed_and_the_rest_applied(review):
    review.write_sheet(sheet := Path("sheet.csv"))
    changes = {"Loudspeakers": {"label": "Speakers"}, "Drones": {"parent": "Camras"}, "Cases": {}}
    fill(sheet, {label: change | {"decision": "accept"} for label, change in changes.items()})
    result = applied(review, sheet)
    assert result.paths == {"Phones > Accessories > Cases"}
    reasons = " ".join(map(str, result.left_out))
    assert 'Did you mean "Cameras"' in reasons and "in the file already" in reasons


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("parent,name\nAudio,Radios\n", 'columns "parent" and "label"'),
        ("parent,label,decision\nAudio,Headphones,yes\nAudio,Radios,x\n", 'row 3: "x" is no decision'),
        ("parent,label\nAudio,Headphones\nAudio,Washers, dryers\n", "row 3: there are more cells"),
        ("parent,label,decision\nAudio,Headphones,yes\nAudio,headphones,no\n", "rows 2 and 3 disagree"),
        ("parent,label\nAccessories,Straps\n", "names 2 concepts"),
        ("parent,label,label\nAudio,A,B\n", "two columns"),
        ("parent,label,Accept?\nAudio,Radios,no\n", '"Accept.*seems to hold decisions'),
        ("parent,label,Ann\nAudio,Radios,Rejected\n", '"Ann" seems to hold decisions'),
    ],
)
def test_an_ambiguous_sheet_changes_nothing(review, text, message):
    with pytest.raises(InputError, match=message):
        applied(review, typed(text), out="out.txt")
    assert not review.board.log.current() and not Path("out.txt").exists()


def test_titles_blank_rows_and_a_described_decision_column_are_understood(review):
    head = "\ufeffNew things,,\r\n,,\r\n LABEL ,Parent,Decision (y/n)\r\n"
    result = applied(review, typed(head + "Radios\u00a0,audio,y\r\n,,\r\nTapes,Audio,n\r\n,2 rows,\r\n"))
    assert (result.paths, result.undecided) == ({"Audio > Radios"}, 6)


def test_rows_on_a_later_worksheet_are_found_and_unapplied_columns_named(review):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("New")
    sheet.append(["parent", "label", "Definition", "Latin name"])
    sheet.append(["Audio", "Radios", "They receive.", "12"])
    book.save("rows.xlsx")
    result = applied(review, "rows.xlsx")
    assert result.paths == {"Audio > Radios"}
    assert result.notes == ['The column "Latin name" of rows.xlsx is not applied.']
    assert [detail.text for detail in result.additions[0].details] == ["They receive."]


def test_a_sheet_with_unapplied_work_is_never_replaced(review):
    review.write_sheet(sheet := Path("sheet.csv"))
    review.write_sheet(sheet)
    fill(sheet, {"Cases": {"decision": "accept"}})
    for precious in (sheet, review.path):
        with pytest.raises(InputError, match="may hold work"):
            review.write_sheet(precious)
    with pytest.raises(InputError, match="named twice"):
        applied(review, sheet, out=sheet)
    applied(review, sheet)
    assert review.write_sheet(sheet) == 6


def test_a_label_that_a_spreadsheet_retyped_is_no_rename(review):
    taxonomy = review.board.taxonomy
    record_run(review.store, taxonomy, [propose(taxonomy, "Lenses", label) for label in ("007", "1-2")])
    review.refresh()
    review.write_sheet(sheet := Path("sheet.csv"))
    fill(
        sheet, {"007": {"label": "7", "decision": "accept"}, "1-2": {"label": "02-Jan", "decision": "accept"}}
    )
    result = applied(review, sheet)
    assert [addition.label for addition in result.additions] == ["007", "1-2"]
    assert len(result.notes) == 2


@pytest.mark.real
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_sheets_survive_libreoffice(review, tmp_path):
    taxonomy = review.board.taxonomy
    record_run(review.store, taxonomy, [propose(taxonomy, "Lenses", label) for label in AWKWARD])
    review.refresh()
    for kind, options in (("xlsx", []), ("csv", ["--infilter=CSV:44,34,76"])):
        review.write_sheet(sheet := Path(f"sheet.{kind}"))
        fill(sheet, {label: {"decision": "accept"} for label in AWKWARD})
        office = [
            "soffice",
            f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
            "--headless",
            *options,
        ]
        subprocess.run(
            [*office, "--convert-to", kind, "--outdir", "saved", sheet], check=True, capture_output=True
        )
        assert [addition.label for addition in applied(review, "saved" / sheet).additions] == AWKWARD
        assert review.board.log.undo("sheet:")
        review.refresh()


@given(
    st.lists(st.tuples(st.integers(0), st.sampled_from([*AWKWARD, "Red", "Blue"])), max_size=8), st.randoms()
)
def test_typed_rows_are_added_in_any_order_and_only_once(picks, random):
    parents = ["Shop > Audio", "Shop > Phones > Accessories", "Shop > Cameras > Accessories"]
    rows = []
    for pick, label in picks:
        rows.append([parent := parents[pick % len(parents)], label])
        if ">" not in label:
            parents.append(f"{parent} > {label}")
    random.shuffle(rows)
    with tempfile.TemporaryDirectory() as name:
        file, sheet, workspace = (Path(name) / part for part in ("shop.txt", "rows.csv", "workspace"))
        file.write_text("\n".join(SHOP) + "\n", encoding="utf-8")
        with sheet.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["parent", "label"], *rows])
        before = {concept.id for concept in taxograft.load(file)}
        assert not taxograft.apply(file, sheet, out=file, workspace=workspace).left_out
        once = file.read_bytes()
        assert {concept.id for concept in taxograft.load(file)} - before == {" > ".join(row) for row in rows}
        again = taxograft.apply(file, sheet, out=file, workspace=workspace)
        assert (again.additions, again.left_out, file.read_bytes()) == ([], [], once)


def test_synonyms_go_where_the_format_holds_them(review):
    sheet = typed(
        "parent,label,decision,synonym of\nAudio,Loudspeakers,synonym,Speakers\nAudio,Radios,accept,\n"
    )
    assert "cannot hold synonyms" in str(applied(review, sheet).left_out[0])
    file = Path(typed("id,label,parent_id,synonyms\n1,Audio,,\n2,Speakers,1,Boxes\n", "audio.csv"))
    applied(FileReview(file, Store("other")), sheet, out="out.csv")
    assert taxograft.load("out.csv")["2"].synonyms == ("Boxes", "Loudspeakers")
