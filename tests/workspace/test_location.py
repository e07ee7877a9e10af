"""One taxonomy has one record, and a record serves one taxonomy."""

import os
import shutil
import stat
from pathlib import Path

import pytest

import taxograft
from taxograft.errors import InputError
from taxograft.formats import files
from taxograft.tools import Host, make_expand_taxonomy
from taxograft.workspace import location
from taxograft.workspace.board import Board
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.store import Store
from tests.review.scenes import named, say
from tests.scripted import WordEmbedder, proposing
from tests.workspace.rounds import FOOD, OFFERS, command, concepts, edit, expand, opened, saved

CARS = "id,label,parent\n1,Cars,\n2,Sedans,1\n3,Compact,2\n4,Vans,1\n5,Campers,4\n6,Trucks,1\n7,Pickups,6\n"
REST = {"Butter", "Cream", "Oolong"}


def empty_the_cache():
    shutil.rmtree(os.environ["TAXOGRAFT_CACHE"])


def with_a_rejection(name="food.csv"):
    expand(file := saved(name, FOOD))
    say(opened(file).board, "Yogurt", "reject")
    return file


def test_a_workspace_never_serves_another_taxonomy():
    expand(food := saved("food/categories.csv", FOOD))
    command("apply", food, "--accept-above", 0)
    Path("food").rename("groceries")
    cars, sheet = saved("cars/categories.csv", CARS), saved("rows.csv", "parent,label\nVans,Minibuses\n")
    assert command("apply", cars, sheet, "-o", "out.csv").exit_code == 0
    assert concepts("out.csv").keys() - concepts(cars).keys() == {"Minibuses"}
    with pytest.raises(InputError, match="belongs to another file"):
        command("apply", cars, "--workspace", "categories.csv.taxograft")
    assert taxograft.apply(cars, workspace="categories.csv.taxograft").additions == []
    assert "4 new concepts" in command("apply", "groceries/categories.csv", "-o", "out.csv").stdout


def test_nor_one_that_has_taken_its_files_place():
    expand(file := saved("categories.csv", FOOD))
    command("apply", file, "--accept-above", 0)
    saved(file, CARS)
    assert (command("apply", file, "-o", "out.csv").exit_code, Path("out.csv").read_text()) == (1, CARS)


@pytest.mark.parametrize("cache", ["kept", "emptied"])
@pytest.mark.parametrize(("first", "then"), [("shop", "."), (".", "shop"), ("shop", "other")])
def test_the_record_is_found_from_any_folder(tmp_path, monkeypatch, first, then, cache):
    for folder in ("shop", "other"):
        Path(folder).mkdir()
    monkeypatch.chdir(tmp_path / first)
    file = with_a_rejection(tmp_path / "shop" / "food.csv")
    if cache == "emptied":
        empty_the_cache()
    monkeypatch.chdir(tmp_path / then)
    assert expand(file, seed=1) == REST
    assert len(list(tmp_path.rglob("*.taxograft"))) == 1


def test_records_that_were_split_are_joined(tmp_path, monkeypatch):
    file = saved(tmp_path / "data" / "food.csv", FOOD)
    for folder, label in (("a", "Yogurt"), ("b", "Butter")):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        expand(file)
        say(opened(file).board, label, "reject")
        if folder == "a":
            empty_the_cache()
    monkeypatch.chdir(tmp_path / "a")
    assert expand(file, seed=1) == {"Cream", "Oolong"}


def test_an_output_shares_the_record_also_when_renamed_or_copied_over_the_original():
    file = with_a_rejection()
    say(opened(file).board, "Cream", "accept")
    command("apply", file)
    second = Path("food.reviewed.csv").rename("food-v2.csv")
    assert expand(second) == {"Butter", "Oolong"}
    say(opened(second).board, "Butter", "reject")
    edit(second, "Apples", "Pears")
    assert expand(second) == {"Oolong"}
    shutil.copy(second, file)
    assert expand(file) == {"Oolong"}


def test_a_copy_is_told_of_the_record_and_can_be_pointed_at_it(caplog):
    copy = Path(shutil.copy(with_a_rejection(), "copy.csv"))
    edit(copy, "Apples", "Pears")
    sheet = saved("rows.csv", "parent,label\nFruit,Plums\n")
    command("apply", copy, sheet)
    assert "--workspace food.csv.taxograft" in caplog.text
    command("apply", copy, "--workspace", "food.csv.taxograft")
    assert expand(copy) == REST
    assert named(opened(copy).board, "Plums").state == "accepted"


def test_python_and_tools_share_the_commands_record(tmp_path):
    file = with_a_rejection()
    assert expand(file, workspace=None, seed=1) == REST
    tool = make_expand_taxonomy(
        Host(model=proposing(OFFERS), embedder=WordEmbedder(), settings={"validator": "none"})
    )
    answer = str(tool.invoke({"taxonomy": "food.csv"}))
    assert "Butter" in answer and "Yogurt" not in answer


def test_a_record_begun_in_python_leaves_the_cache_with_the_first_command(tmp_path):
    expand(file := saved("food.csv", FOOD), workspace=None)
    say(Board(Store(cached_workspace(file)), taxograft.load(file)), "Yogurt", "reject")
    assert taxograft.apply(file, saved("rows.csv", "parent,label\nFruit,Plums\n")).undecided == 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["food.csv", "rows.csv"]
    assert "3 still undecided" in command("apply", file).stdout
    empty_the_cache()
    assert expand(file, workspace=None, seed=1) == REST
    assert [addition.label for addition in taxograft.apply(file).additions] == ["Plums"]


@pytest.mark.parametrize(("mode", "closed"), [(0o600, 0o077), (0o640, 0o007)])
def test_nothing_is_more_readable_than_the_input(tmp_path, mode, closed):
    file = saved("food.csv", FOOD)
    file.chmod(mode)
    expand(file, out="expanded.csv")
    command("review", file, "--sheet", "sheet.xlsx")
    command("apply", file, "--accept-above", 0, "--kgcl", "new.kgcl", "--robot", "new.tsv")
    command("apply", file, "-o", "converted.json")
    command("convert", file, "food.ttl")
    made = [
        *tmp_path.iterdir(),
        *Path("food.csv.taxograft").rglob("*"),
        *Path(os.environ["TAXOGRAFT_CACHE"]).iterdir(),
    ]
    assert [path.name for path in made if path.stat().st_mode & closed] == []
    assert stat.S_IMODE(Path("food.reviewed.csv").stat().st_mode) == mode


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can make another's file")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_writing_in_place_keeps_the_owner(tmp_path, monkeypatch, may_give_away):
    expand(file := saved("food.csv", FOOD))
    os.chown(file, 1234, 2345)
    file.chmod(0o660)
    if not may_give_away:
        monkeypatch.setattr(files, "give_to", lambda *_: False)
    command("apply", file, "--accept-above", 0, "-o", file)
    status = file.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 2345, 0o660)
    assert "Oolong" in concepts(file) and len(list(tmp_path.iterdir())) == 2


@pytest.mark.real
def test_what_is_extracted_is_as_private_as_its_documents(tmp_path):
    saved("notes/open.txt", "Brie is a kind of cheese.")
    saved("notes/secret.txt", "Gouda is a kind of cheese.").chmod(0o600)
    tmp_path.chmod(0o755)
    taxograft.extract("notes", read="none", out="triples.csv", workspace=".")
    assert [Path(name).stat().st_mode & 0o077 for name in ("triples.csv", "workspace.sqlite", ".")] == [
        0,
        0,
        0o55,
    ]


def test_a_workspace_that_python_named_as_the_command_would_is_the_files(caplog):
    expand(file := saved("food.csv", FOOD), workspace="food.csv.taxograft")
    assert taxograft.apply(file).undecided == 4
    assert ("4 still undecided" in command("apply", file).stdout, caplog.text) == (True, "")


def test_review_and_apply_need_no_cache(monkeypatch):
    file = with_a_rejection()
    monkeypatch.setenv("TAXOGRAFT_CACHE", str(file.resolve() / "cache"))
    assert "3 new concepts" in command("apply", file, "--accept-above", 0, "-o", file).stdout


@pytest.mark.parametrize(
    "options",
    [{"encoding": "windows-1250"}, {"columns": {"id": "id", "label": "label", "parent_id": "parent"}}],
)
def test_a_converted_output_is_read_without_the_originals_columns_and_encoding(options):
    file = Path("food.csv")
    file.write_text(FOOD.replace("Milk", "Mléčné"), encoding=options.get("encoding", "utf-8"))
    expand(file, **options)
    command("apply", file, "-o", "food.ttl")
    assert "4 new concepts" in command("apply", "food.ttl", "--accept-above", 0).stdout
    for name in ("food.csv", "food.reviewed.ttl"):
        assert opened(name).source.taxonomy.named("Mléčné")


def test_a_file_may_be_on_another_drive_than_its_record(monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    with monkeypatch.context() as windows:
        windows.setattr(os.path, "relpath", across_drives)
        command("apply", with_a_rejection())
        assert expand("food.reviewed.csv", seed=1) == REST


def test_two_commands_that_start_at_once_share_one_record(monkeypatch):
    file = saved("food.csv", FOOD)
    first = location.local_workspace(file)
    # As when the second looked for records before the first had made one.
    monkeypatch.setattr(location, "_records_of", lambda source: [])
    assert location.local_workspace(file) == first
