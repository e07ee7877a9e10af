"""Sheets and tabs that decide without seeing each other."""

import shutil
from pathlib import Path

import pytest

from taxograft.errors import InputError
from taxograft.formats import read_rows, write_rows
from taxograft.taxonomy import Evidence
from taxograft.workspace.board import Board
from taxograft.workspace.deciding import Answer, ConflictError, decide
from tests.review.scenes import named, propose, record_run, say
from tests.review.test_sheet import applied, fill, typed

CASES, DRONES = "Phones > Accessories > Cases", "Cameras > Drones"
ACCEPT = {"decision": "accept"}


@pytest.fixture
def sheet(review):
    review.write_sheet(path := Path("review.csv"))
    return path


def in_tab(tab, board, name, decision, seen=None, **details):
    body = {"decisions": [{"id": named(board, name).id, "decision": decision, **details}], "seen": seen}
    return decide(board, Answer.parse(body), place=f"page:{tab}")


@pytest.mark.parametrize("folders", ["ab", "aa"])
def test_only_what_was_changed_in_a_copy_counts(review, sheet, folders):
    for folder, label in zip(folders, ("Cases", "Drones"), strict=True):
        Path(folder).mkdir(exist_ok=True)
        fill(copy := shutil.copy(sheet, folder), {label: ACCEPT})
        applied(review, copy)
    assert applied(review, copy).paths == applied(review, sheet).paths == {CASES, DRONES}


def handed_in(review, sheet, words):
    """A copy of the sheet, filled in and saved where the last one was."""
    copy = shutil.copy(sheet, "handed in.csv")
    fill(copy, {label: {"decision": word} for label, word in words.items()})
    return applied(review, copy)


@pytest.mark.parametrize(("shared", "kept"), [("yes", {DRONES}), ("no", set())])
def test_copies_at_one_path_that_share_a_row_undo_nothing(review, sheet, shared, kept):
    first = {"Cases": "yes", "Drones": "yes", "Loudspeakers": "no"}
    second = {"Drones": shared, "Headphones": "yes"}
    handed_in(review, sheet, first)
    for words in (second, second, first):
        result = handed_in(review, sheet, words)
        assert (result.paths, result.undecided) == ({CASES, "Audio > Headphones", *kept}, 2)
        assert [item.label for item in result.left_out] == ["Drones"] * (shared == "no")


@pytest.mark.parametrize(
    ("answer", "state"),
    [("yes", "accepted"), ("no", "rejected"), ("keep", "accepted"), ("take", "undecided")],
)
def test_a_row_that_was_cleared_or_is_another_copys_is_asked_about(review, sheet, answer, state):
    handed_in(review, sheet, {"Cases": "yes", "Drones": "yes"})
    for _ in range(2):
        result = handed_in(review, sheet, {"Drones": "yes"})
        (item,) = result.left_out
        assert result.paths == {DRONES}
        assert "accepted in handed in.csv, but left blank in handed in.csv" in item.reason
    if answer in ("keep", "take"):
        in_tab("a", review.board, "Cases", answer)
    result = handed_in(review, sheet, {"Drones": "yes", "Cases": answer * (answer in ("yes", "no"))})
    review.refresh()
    assert (named(review.board, "Cases").state, result.left_out) == (state, [])


def test_clearing_a_row_is_a_conflict_with_a_decision_that_it_has_not_seen(review):
    in_tab("a", review.board, "Cases", "accept")
    review.write_sheet(sheet := Path("review.csv"))
    in_tab("a", review.board, "Cases", "rename", label="Bags")
    fill(sheet, {"Cases": {"decision": ""}})
    result = applied(review, sheet)
    assert (result.paths, "left blank in review.csv" in result.left_out[0].reason) == (set(), True)


@pytest.mark.parametrize(
    ("decision", "details", "kept"),
    [
        ("reject", {}, set()),
        ("rename", {"label": "Bags"}, {"Phones > Accessories > Bags"}),
        ("move", {"parent": "Cameras"}, {"Cameras > Cases"}),
    ],
)
@pytest.mark.parametrize("settled_by", ["keep", "take", "a new sheet"])
def test_a_conflict_is_named_until_someone_settles_it(review, sheet, decision, details, kept, settled_by):
    in_tab("a", review.board, "Cases", decision, **details)
    fill(sheet, {"Cases": ACCEPT, "Drones": ACCEPT})
    for given in (sheet, sheet, None):
        result = applied(review, given)
        (item,) = result.left_out
        assert (result.paths, item.by_choice) == ({DRONES}, False)
        assert "in the page, but accepted in review.csv" in item.reason
    review.refresh()
    if settled_by == "a new sheet":
        review.write_sheet(sheet)
        (row,) = (row for row in read_rows(sheet) if "conflict" in row[7])
        fill(sheet, {row[1]: {"decision": "reject"}})
        result, kept = applied(review, sheet), set()
    else:
        in_tab("a", review.board, "Cases", settled_by)
        result, kept = applied(review), kept if settled_by == "keep" else {CASES}
    assert (result.paths, result.left_out) == ({DRONES, *kept}, [])


@pytest.mark.parametrize("name", ["review.csv", "renamed.csv"])
@pytest.mark.parametrize("decision", ["reject", "undo"])
def test_an_old_sheet_does_not_overrule_what_was_decided_since(review, sheet, name, decision):
    fill(sheet, {"Cases": ACCEPT})
    applied(review, sheet)
    review.refresh()
    in_tab("a", review.board, "Cases", decision)
    result = applied(review, sheet.rename(name))
    assert (result.paths, "in the page" in result.left_out[0].reason) == (set(), True)


def test_nor_a_newer_export_whose_place_it_takes(review, sheet):
    fill(sheet, {"Cases": ACCEPT})
    applied(review, sheet)
    old = sheet.read_bytes()
    review.refresh()
    review.write_sheet(sheet)
    fill(sheet, {"Cases": {"decision": "no"}})
    applied(review, sheet)
    sheet.write_bytes(old)
    result = applied(review, sheet)
    assert (result.paths, "then rejected in review.csv" in result.left_out[0].reason) == (set(), True)
    fill(sheet, {"Cases": {"label": "Bags"}})
    result = applied(review, sheet)
    assert (result.paths, "rejected in review.csv, but" in result.left_out[0].reason) == (set(), True)


def test_a_sheet_may_change_its_own_mind_and_agree_with_the_page(review, sheet):
    in_tab("a", review.board, "Drones", "accept")
    for word, expected in (("accept", {CASES}), ("reject", set()), ("accept", {CASES})):
        fill(sheet, {"Cases": {"decision": word}, "Drones": ACCEPT})
        result = applied(review, sheet)
        assert (result.paths, result.left_out) == ({DRONES, *expected}, [])


@pytest.mark.parametrize(
    "text",
    [
        "parent,label,Include?\nAudio,Radios,yes\nAudio,Tapes,no\n",
        "parent,label,Entscheidung\nAudio,Radios,yes\nAudio,Tapes,no\n",
        "parent,label,Entscheidung\nAudio,Radios,ja\nAudio,Tapes,Nein\n",
        "parent,label,Approved?\nAudio,Radios,yes\nAudio,Tapes,no\nAudio,Discs,ask Ann\n",
        "parent,label,Ann\nAudio,Radios,\nAudio,Tapes,no - too old\n",
        "parent,label,\nAudio,Radios,x\nAudio,Tapes,\n",
        "parent,label,Status\nAudio,Radios,good\nAudio,Tapes,bad\n",
        "parent,label,use\nAudio,Radios,1\nAudio,Tapes,0\n",
        "parent,label,decision,Approved?\nAudio,Radios,yes,yes\nAudio,Tapes,yes,no\n",
        "parent,label,decision,Ann\nAudio,Headphones,,no\n",
    ],
)
def test_no_row_marked_no_is_added(review, text):
    with pytest.raises(InputError, match="seems to hold decisions"):
        applied(review, typed(text), accept_above=0.0)
    assert not review.board.log.current()


@pytest.mark.parametrize("title", ["In stock", "is_organic", "Gluten-free?", "Country"])
def test_a_column_of_facts_decides_nothing(review, title):
    table = typed(f"parent,label,{title}\nAudio,Radios,\nAudio,Tapes,NO\n")
    assert applied(review, table).paths == {"Audio > Radios", "Audio > Tapes"}


def test_an_export_without_its_decision_column_accepts_nothing(review, sheet):
    sheet.write_text(sheet.read_text().replace("decision", "Meinung"))
    with pytest.raises(InputError, match='lost its column "decision"'):
        applied(review, sheet)


def test_a_no_that_cannot_be_placed_keeps_its_proposal_from_the_bulk(review):
    sheet = typed("parent,label,decision\nCamras,Drones,no\nAudio,Headphones,no\n")
    result = applied(review, sheet, accept_above=0.0)
    assert (DRONES in result.paths, CASES in result.paths, len(result.left_out)) == (False, True, 1)


def test_rows_of_ones_own_are_kept_and_can_be_rejected(review):
    applied(review, typed("parent,label\nAudio,Radios\nRadios,Clock Radios\nAudio,Tpaes\n"))
    result = applied(review, typed("parent,label\nAudio,Radios\nRadios,Clock Radios\nAudio,Tapes\n"))
    assert result.notes == ['"Tpaes" is no longer in typed.csv, and is kept. Reject it to leave it out.']
    review.refresh()
    review.write_sheet(sheet := Path("next.csv"))
    fill(sheet, {"Tpaes": {"decision": "no"}})
    assert applied(review, sheet).paths == {
        "Audio > Radios",
        "Audio > Radios > Clock Radios",
        "Audio > Tapes",
    }


@pytest.mark.parametrize("column", ["label", "parent", "path", "synonym of"])
def test_an_edit_without_a_decision_is_named_and_not_overwritten(review, sheet, column):
    fill(sheet, {"Drones": {column: "Lenses"}})
    result = applied(review, sheet, accept_above=0.0)
    assert DRONES not in result.paths and "was edited, but has no decision" in result.notes[0]
    with pytest.raises(InputError, match="may hold work"):
        review.write_sheet(sheet)


def test_an_edited_path_moves_an_accepted_row(review, sheet):
    fill(sheet, {"Cases": {"path": "Shop > Cameras > Accessories"} | ACCEPT})
    assert applied(review, sheet).paths == {"Cameras > Accessories > Cases"}


def test_letters_lost_to_windows_1252_rename_nothing(review):
    taxonomy = review.board.taxonomy
    player = propose(taxonomy, "Audio", "مشغل MP3")
    record_run(
        review.store,
        taxonomy,
        [player, propose(taxonomy, player, "سماعات"), propose(taxonomy, "Audio", "Łącze")],
    )
    review.refresh()
    review.write_sheet(sheet := Path("review.csv"))
    fill(
        sheet, dict.fromkeys(("مشغل MP3", "سماعات", "Łącze"), ACCEPT) | {"Cases": {"label": "حقائب"} | ACCEPT}
    )
    sheet.write_bytes(sheet.read_text("utf-8-sig").replace("Łą", "La").encode("cp1252", "replace"))
    result = applied(review, sheet)
    assert result.paths == {"Audio > مشغل MP3", "Audio > مشغل MP3 > سماعات", "Audio > Łącze"}
    assert ["letters were lost" in item.reason for item in result.left_out] == [True]


def test_the_sheet_shows_all_evidence(review):
    taxonomy = review.board.taxonomy
    for evidence in (
        Evidence("quote", "patterns", "Drones fly.", "a.txt"),
        Evidence("runner-up", "placer", "Shop", "Shop", 0.25),
    ):
        record_run(review.store, taxonomy, [propose(taxonomy, "Cameras", "Drones", evidence=(evidence,))])
    review.refresh()
    review.write_sheet(sheet := Path("review.csv"))
    header, *rows = read_rows(sheet)
    (cell,) = (row[header.index("evidence")] for row in rows if row[1] == "Drones")
    assert cell == "quote by patterns in a.txt: Drones fly. | runner-up by placer: Shop (0.25)"


def test_rows_of_two_exports_may_be_pasted_together(review, sheet):
    in_tab("a", review.board, "Cases", "reject")
    in_tab("a", review.board, "Drones", "reject")
    review.write_sheet(newer := Path("newer.csv"))
    old, new = read_rows(sheet), read_rows(newer)
    write_rows(sheet, [old[0], *(r for r in old if r[1] == "Cases"), *(r for r in new if r[1] == "Drones")])
    fill(sheet, {"Cases": ACCEPT, "Drones": ACCEPT})
    result = applied(review, sheet)
    assert (result.paths, [item.label for item in result.left_out]) == ({DRONES}, ["Cases"])


def test_undo_takes_ones_own_step_and_names_it(board):
    other = Board(board.store, board.taxonomy)
    in_tab("a", board, "Cases", "accept")
    in_tab("b", other, "Drones", "reject")
    assert board.describe(board.log.undo("page:a")) == 'accepted "Cases"'
    assert board.log.undo("page:a") is None
    other.refresh()
    assert [named(other, name).state for name in ("Cases", "Drones")] == ["undecided", "rejected"]


def test_a_tab_overrules_only_what_it_has_seen(board):
    drawn = board.log.version
    in_tab("b", board, "Cases", "reject")
    with pytest.raises(ConflictError, match='"Cases" was rejected in the page'):
        in_tab("a", board, "Cases", "accept", drawn)
    in_tab("a", board, "Cases", "accept", board.log.version)
    board.log.undo("page:b")
    board.refresh()
    assert (named(board, "Cases").state, named(board, "Cases").conflict) == ("accepted", "")


def test_a_rejection_is_not_cancelled_in_passing(board):
    say(board, "Headphones", "reject")
    with pytest.raises(InputError, match='Another proposal is rejected as "Headphones"'):
        say(board, "Loudspeakers", "rename", label="headphones")
    with pytest.raises(InputError, match='below "Headphones", which is rejected'):
        say(board, "Earbuds", "accept")
    assert list(board.log.current()) == [named(board, "Headphones").id]


def test_at_least_takes_what_shows_that_score(board):
    record_run(
        board.store,
        board.taxonomy,
        [propose(board.taxonomy, "Lenses", n, s) for n, s in (("Wide", 0.8451), ("Long", 0.8449))],
    )
    board = Board(board.store, board.taxonomy)
    decide(board, Answer(accept_above=0.85))
    assert [named(board, name).state for name in ("Wide", "Long")] == ["accepted", "undecided"]


def test_a_concept_of_ones_own_is_stored_until_it_is_undone(board):
    own = {"decision": "add", "label": "Over-ear", "parent": named(board, "Headphones").id}
    decide(board, Answer.parse([own]), place="page:a")
    entry = named(Board(board.store, board.taxonomy), "Over-ear")
    assert (entry.state, entry.proposal.score, board.path(entry)[-1]) == ("accepted", None, "Headphones")
    with pytest.raises(InputError, match="in the file already"):
        decide(board, Answer.parse([own | {"label": "speakers", "parent": "Audio"}]))
    assert board.describe(board.log.undo("page:a")) == 'added "Over-ear"'
    board.refresh()
    assert entry.id not in board.entries
