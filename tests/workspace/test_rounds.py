"""What was written, and what was edited by hand, holds in later rounds."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import taxograft
from taxograft.errors import InputError
from taxograft.workspace.event_log import Decision, Statement
from tests.review.scenes import named, say
from tests.review.test_sheet import fill
from tests.workspace.rounds import FOOD, FOOD_PATHS, command, concepts, edit, expand, opened, saved

BOTH_KINDS = pytest.mark.parametrize(("name", "text"), [("food.csv", FOOD), ("food.txt", FOOD_PATHS)])


def accepted(name, text, *labels):
    expand(file := saved(name, text))
    board = opened(file).board
    for label in labels:
        say(board, label, "accept")
    return file


def delete(file, label):
    saved(file, "".join(line for line in file.read_text().splitlines(True) if label not in line))


@BOTH_KINDS
@pytest.mark.parametrize("by_copying", [False, True])
def test_what_was_written_once_is_not_added_again(name, text, by_copying):
    file = accepted(name, text, "Yogurt", "Butter", "Cream")
    command("apply", file, "-o", out := f"copy-{name}" if by_copying else name)
    if by_copying:
        shutil.copy(out, file)
    delete(file, "Butter")
    edit(file, "Yogurt", "Yoghurt")
    by_hand = file.read_bytes()
    for _ in range(2):
        result = command("apply", file, "-o", file)
        assert (result.exit_code, file.read_bytes(), '"Butter"' in result.stderr) == (0, by_hand, True)
    assert expand(file) == {"Oolong"}
    command("apply", file, "-o", file, "--accept-above", 0)
    assert concepts(file).keys().isdisjoint({"Butter", "Yogurt"})
    say(opened(file).board, "Butter", "accept")
    command("apply", file, "-o", file)
    assert {"Butter", "Yogurt"} & concepts(file).keys() == {"Butter"}


def taken_over(name, text, *labels):
    command("apply", file := accepted(name, text, *labels), "-o", out := f"out-{name}")
    shutil.copy(out, file)
    return file


@BOTH_KINDS
@pytest.mark.parametrize(
    ("deleted", "renamed", "tidied"),
    [
        (["Cream"], [], True),
        ([], ["Cream"], True),
        (["Cream", "Oolong"], [], False),
        (["Oolong"], ["Cream"], True),
    ],
)
def test_a_copied_output_that_has_lost_every_addition_is_asked_about(name, text, deleted, renamed, tidied):
    file = taken_over(name, text, *deleted, *renamed)
    for label in deleted:
        delete(file, label)
    for old, new in [(label, "Double") for label in renamed] + [("Apples", "Pears")] * tidied:
        edit(file, old, new)
    by_hand = file.read_bytes()
    for out in ("beside.json", file, file):
        result = command("apply", file, "-o", out)
        assert (
            result.exit_code,
            "0 new" in result.stdout,
            "Cream=NEW" in result.stderr or "Oolong=NEW" in result.stderr,
        ) == (1, True, True)
    for answer in (["--became", f"Cream={'Double' * len(renamed)}"], []):
        assert (command("apply", file, "-o", file, *answer).exit_code, file.read_bytes()) == (0, by_hand)


@pytest.mark.parametrize("answer", ["--again", "page"])
def test_an_original_that_only_looks_like_one_gets_its_additions_when_asked(answer):
    command("apply", file := accepted("food.csv", FOOD, "Cream"))
    saved(file, FOOD + "8,Kefir,2\n")
    assert [command("apply", file).exit_code for _ in range(2)] == [1, 1]
    if answer == "page":
        say(opened(file).board, "Cream", "accept")
    else:
        assert '"Cream" has the id 9 now' in command("apply", file, answer).stderr
    assert (command("apply", file).exit_code, concepts("food.reviewed.csv")["Cream"]) == (0, ("9", "Dairy"))


def test_that_answer_brings_back_nothing_that_was_surely_deleted():
    command("apply", file := accepted("food.csv", FOOD, "Butter"), "-o", file)
    delete(file, "Butter")
    say(opened(file).board, "Cream", "accept")
    command("apply", file)
    edit(file, "Apples", "Pears")
    command("apply", file, "-o", file, "--again")
    assert concepts(file).keys() & {"Butter", "Cream"} == {"Cream"}


@BOTH_KINDS
def test_an_original_that_is_edited_elsewhere_gets_its_additions_unasked(name, text):
    command("apply", file := accepted(name, text, "Cream", "Oolong"))
    edit(file, "Apples", "Pears")
    assert "2 new concepts" in command("apply", file).stdout


@BOTH_KINDS
def test_a_file_that_was_seen_with_its_additions_has_had_them(name, text):
    command("apply", file := taken_over(name, text, "Cream", "Oolong", "Butter"))
    saved(file, text.replace("Apples", "Pears"))
    result = command("apply", file)
    assert (result.exit_code, "0 new" in result.stdout) == (0, True)


def test_a_sheet_that_shows_a_concept_as_removed_brings_it_back_after_other_applies():
    command("apply", file := accepted("food.csv", FOOD, "Butter"), "-o", file)
    delete(file, "Butter")
    command("review", file, "--sheet", "review.csv")
    command("apply", file, "-o", file)
    fill("review.csv", {"Butter": {"decision": "yes"}})
    assert "1 new concept" in command("apply", file, "review.csv").stdout


@pytest.mark.parametrize("change", [{"label": "Ghee"}, {"parent": "Fruit"}])
def test_a_change_that_comes_after_the_write_is_named(change):
    command("review", file := accepted("food.csv", FOOD, "Butter"), "--sheet", "review.csv")
    command("apply", file, "-o", file)
    fill("review.csv", {"Butter": change})
    assert "Renamed or moved after it was written" in command("apply", file, "review.csv").stderr


def test_a_file_put_back_as_it_was_gets_its_additions_when_asked():
    file = accepted("food.csv", FOOD, "Yogurt", "Butter")
    command("apply", file, "-o", file)
    first = file.read_bytes()
    saved(file, FOOD)
    assert "--again" in command("apply", file, "-o", file).stderr
    assert file.read_text() == FOOD
    command("apply", file, "-o", file, "--again")
    assert file.read_bytes() == first


def test_what_is_deleted_from_the_expanded_file_stays_deleted():
    expand(file := saved("food.csv", FOOD), out="food.expanded.csv")
    delete(Path("food.expanded.csv"), "Butter")
    command("apply", "food.expanded.csv", "--accept-above", 0, "-o", "out.csv")
    assert "Butter" not in concepts("out.csv")
    command("apply", file, "--accept-above", 0, "-o", "out.csv")
    assert "Butter" in concepts("out.csv")


def test_also_once_that_is_copied_over_the_original():
    expand(file := saved("food.csv", FOOD), out="food.expanded.csv")
    shutil.copy("food.expanded.csv", file)
    delete(file, "Butter")
    assert "0 new" in command("apply", file, "--accept-above", 0).stdout


def test_an_id_stays_with_its_concept():
    file = accepted("food.csv", FOOD, "Cream", "Oolong")
    command("apply", file)
    first = concepts("food.reviewed.csv")
    board = opened(file).board
    say(board, "Yogurt", "accept")
    say(board, "Cream", "reject")
    command("apply", file, "--kgcl", "new.kgcl")
    second = concepts("food.reviewed.csv")
    assert (first["Cream"][0], first["Oolong"][0]) == ("8", "9")
    assert (second["Oolong"][0], second["Yogurt"][0]) == ("9", "10")
    assert set(re.findall(r"create node \S*?(\d+)>? '(\w+)'", Path("new.kgcl").read_text())) == {
        ("9", "Oolong"),
        ("10", "Yogurt"),
    }


def test_an_id_that_the_user_has_taken_since_is_named():
    command("apply", file := accepted("food.csv", FOOD, "Cream", "Oolong"))
    saved(file, FOOD + "8,Pears,4\n")
    assert '"Cream" has the id 10 now' in command("apply", file).stderr


@pytest.mark.parametrize(
    ("edits", "parent", "label"),
    [
        ([("Groceries > Dairy > Milk\n", ""), ("Dairy", "Chilled")], "Chilled", "Yogurt"),
        ([("Apples", "Apple Varieties")], "Apple Varieties", "Toffee"),
        ([("Fruit > Apples", "Drinks > Pommes")], "Pommes", "Toffee"),
    ],
)
def test_rejections_hold_where_it_is_unclear_what_became_of_the_parent(edits, parent, label):
    offers = {"Dairy": ["Yogurt"], "Apples": ["Toffee"], "Yogurt": ["Frozen"]}
    expand(file := saved("groceries.txt", command("example").stdout), offers, depth=2, min_accepted=1)
    board = opened(file).board
    say(board, "Yogurt", "reject")
    say(board, "Toffee", "reject")
    for old, new in edits:
        edit(file, old, new)
    assert expand(file, {parent: [label, "Fresh"], "Bread": [label]}) == {"Fresh", label}
    command("apply", file, "--accept-above", 0, "-o", "out.txt")
    assert f"{parent} > Fresh" in (text := Path("out.txt").read_text())
    assert f"{parent} > {label}" not in text and f"Bread > {label}" in text


def test_a_no_holds_before_its_name_is_proposed_and_in_the_plural():
    expand(file := saved("food.csv", FOOD))
    table = saved("rows.csv", "parent,label,decision\nDairy,Yogurts,no\nFruit,Pears,no\nDairy,Milk,no\n")
    assert command("apply", file, table).exit_code == 0
    assert expand(file, {"Fruit": ["Pears", "Figs"]}) == {"Figs"}
    command("apply", file, "--accept-above", 0)
    assert concepts("food.reviewed.csv").keys() - concepts(file).keys() == {
        "Butter",
        "Cream",
        "Oolong",
        "Figs",
    }
    edit(table, "Pears,no", "Pears,yes")
    assert "5 new concepts" in command("apply", file, table).stdout


def test_what_became_of_a_concept_is_said_once_for_all_its_proposals():
    file = accepted("food.txt", FOOD_PATHS, "Yogurt", "Butter", "Oolong")
    edit(file, "Dairy > Milk", "Chilled")
    edit(file, "Drinks > Tea", "Drinks")
    unclear = command("apply", file)
    assert (unclear.exit_code, "--became 'Food > Dairy=Food > Chilled'" in unclear.stderr) == (1, True)
    with pytest.raises(InputError, match=r"Those are: Dairy \(Food > Dairy\); Tea"):
        command("apply", file, "--became", "Fruit=Chilled")
    assert (
        command("apply", file, "--became", "Food > Dairy=Food > Chilled", "--became", "tea=").exit_code == 0
    )
    edit(file, "Food", "Pantry")
    assert command("apply", file).exit_code == 0
    written = concepts("food.reviewed.txt")
    assert (written["Yogurt"][1], written["Butter"][1], "Oolong" in written) == ("Chilled", "Chilled", False)
    board = opened(file).board
    assert board.describe(board.log.undo("bulk")) == 'said what became of "Dairy" and 1 more'
    board.refresh()
    assert [len(lost.proposals) for lost in board.lost()] == [3, 1]


def test_proposals_below_a_written_concept_follow_it_once_its_new_name_is_known():
    expand(
        file := saved("food.txt", FOOD_PATHS),
        {"Dairy": ["Yogurt"], "Yogurt": ["Greek", "Frozen"]},
        depth=2,
        min_accepted=1,
    )
    board = opened(file).board
    for label, decision in (("Yogurt", "accept"), ("Frozen", "reject")):
        say(board, label, decision)
    command("apply", file, "-o", file)
    say(opened(file).board, "Greek", "accept")
    edit(file, "Yogurt", "Yoghurt")
    assert expand(file, {"Yoghurt": ["Frozen"]}) == set()
    assert command("apply", file, "-o", file).exit_code == 1
    assert command("apply", file, "-o", file, "--became", "Yogurt=Yoghurt").exit_code == 0
    assert concepts(file)["Greek"][1] == "Yoghurt"


@pytest.mark.parametrize("row", ["7,Pears,4", "7,Apples,4"])
def test_a_proposal_is_held_back_where_its_parents_id_means_something_else(row):
    file = accepted("food.csv", FOOD, "Oolong")
    edit(file, "7,Tea,6", row)
    result = command("apply", file)
    assert (result.exit_code, '"Oolong" under "Tea"' in result.stderr) == (1, True)
    assert "Oolong" not in concepts("food.reviewed.csv")


def test_a_concept_that_is_only_renamed_or_only_moved_keeps_its_proposals():
    file = accepted("food.csv", FOOD, "Oolong", "Cream")
    edit(file, "7,Tea,6", "7,Tea,1")
    edit(file, "Dairy", "Chilled")
    assert command("apply", file).exit_code == 0
    assert [concepts("food.reviewed.csv")[label][1] for label in ("Oolong", "Cream")] == ["Tea", "Chilled"]


def test_a_rejection_below_a_twin_is_not_hidden_by_an_undecided_proposal():
    offers = {"Dairy": ["Yogurt"], "Yogurt": ["Frozen"]}
    expand(file := saved("food.txt", FOOD_PATHS), offers, depth=2, min_accepted=1)
    edit(file, "Food", "Pantry")
    expand(file, offers, depth=2, min_accepted=1)
    board = opened(file).board
    last = [entry for entry in board.entries.values() if entry.label == "Frozen"][-1]
    rejection = Statement(Decision("rejected"), "graph", 0, 0)
    board.log.record("graph", {last.id: rejection}, {})
    board.refresh()
    assert named(board, "Frozen").state == "rejected"


@pytest.mark.parametrize("one_workspace", [True, False])
def test_applies_at_once_all_land_or_are_refused(one_workspace):
    file = saved("food.csv", FOOD)

    def add(number):
        sheet = saved(f"{number}.csv", f"parent,label\nFruit,Kind {number}\n")
        try:
            taxograft.apply(file, sheet, out=file, workspace=None if one_workspace else f"w{number}")
        except InputError as error:
            assert "has changed since it was read" in str(error) and not one_workspace
            return None
        return f"Kind {number}"

    with ThreadPoolExecutor(6) as pool:
        landed = set(pool.map(add, range(6))) - {None}
    assert landed == {label for label in concepts(file) if label.startswith("Kind")} != set()
