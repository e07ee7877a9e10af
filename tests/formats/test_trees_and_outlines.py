import json

import pytest
import yaml

from taxograft import formats
from taxograft.errors import InputError
from tests.formats.samples import FILES, PATHS, grow, paths_of, read


@pytest.mark.parametrize(
    "data",
    [
        *(json.loads(FILES[name]) for name in ("nested.json", "names.json", "paths.json", "flat.json")),
        json.loads(
            FILES["nested.json"]
            .replace("name", "nom")
            .replace("children", "enfants")
            .replace('"Trees"', '{"nom": "Trees"}')
        ),
        json.loads(FILES["flat.json"].replace("parentId", "under"))["categories"],
        FILES["paths.txt"],
        FILES["spaces.txt"],
        FILES["bullets.md"].partition("\n\n")[2],
        "\n    " + FILES["spaces.txt"].replace("\n", "\n    "),
        ["Animals>Dogs>Poodle", "Animals > Dogs > Beagle", "Animals >Cats", "Plants> Trees"],
        {"Poodle": "Dogs", "Beagle": "Dogs", "Dogs": "Animals", "Cats": "Animals", "Trees": "Plants"},
    ],
)
def test_inline_input(data):
    assert paths_of(formats.from_inline(data)) == PATHS


@pytest.mark.parametrize("data", [{}, [], "", " \n", 5, None, {"a": {1, 2}}, [["a", "b"]]])
def test_inline_input_that_is_no_taxonomy(data):
    with pytest.raises(InputError, match=r"^The inline taxonomy"):
        formats.from_inline(data)


@pytest.mark.parametrize("children", [[], ["Dogs"]])
def test_a_key_called_path_that_gives_no_hierarchy(children):
    data = [{"name": "Pets", "icon_path": "icons/pets.svg" if children else "", "children": children}]
    assert [concept.label for concept in formats.from_inline(data)] == ["Pets", *children]


def test_concepts_may_be_called_like_keys():
    data = {"Data": {"Names": {}, "Titles": ["Label"], "Children": {}}}
    assert paths_of(formats.from_inline(data)) >= {"Data > Titles > Label", "Data > Children"}


def test_one_name_under_two_parents_is_two_concepts():
    source = read("t.txt", "Hats > Women\nShirts > Men\n")
    assert not source.label_is_identity
    assert grow(source, ("Shirts", "Women")).read_text() == "Hats > Women\nShirts > Men\nShirts > Women\n"


@pytest.mark.parametrize("name", ["t.md", "t.markdown"])
def test_markup_anywhere_in_a_label_is_taken_off(name):
    content = "- **Fruit** and **Nuts**\n  - [**Pears**](w/Pear_(fruit)) (ripe)\n  - `Figs` \\*\\*dry\\*\\*\n"
    content += "\nSee A > B\nand C > D\nand E > F\nand G > H\n"
    labels = [concept.label for concept in read(name, content).taxonomy]
    assert labels == ["Fruit and Nuts", "Pears (ripe)", "Figs **dry**"]


def test_labels_that_begin_with_a_number_are_not_ids():
    source = read("t.txt", "3D Printers\n3D Printers > Resin\n4K Screens\n4K Screens > Size >50\n")
    assert paths_of(source.taxonomy) == {
        "3D Printers",
        "3D Printers > Resin",
        "4K Screens",
        "4K Screens > Size >50",
    }


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("t.txt", "A\n\tB\nC", "A\n\tB\n\t\tNew\nC"),
        ("t.txt", "1. A\n   1. B", "1. A\n   1. B\n      1. New"),
        ("t.md", "# A\n## B\nAbout B.\n\n## C\n", "# A\n## B\nAbout B.\n### New\n\n## C\n"),
        ("t.md", "# A\n\n* [B](b.html)\n    * C\n", "# A\n\n* [B](b.html)\n    * C\n    * New\n"),
        ("t.json", '{"A":{"B":[]}}', '{"A":{"B":["New"]}}'),
        ("t.json", '{\n\t"B": [\n\t\t"C"\n\t]\n}', '{\n\t"B": [\n\t\t"C",\n\t\t"New"\n\t]\n}'),
        ("t.yaml", "é🐕:\n  B: # why\n  C:\n", "é🐕:\n  B: # why\n    New:\n  C:\n"),
        ("t.yaml", "A:\n- B # why\n- C", "A:\n- B: # why\n  - New\n- C"),
        ("t.yaml", "A: {B: [C]}\n", 'A: {B: [C, "New"]}\n'),
        (
            "t.yaml",
            "- &base\n  id: 007\n  name: B\n  kind: x\n- <<: *base\n  id: 008\n  name: no\n  parent: 007\n",
            "- &base\n  id: 007\n  name: B\n  kind: x\n- <<: *base\n  id: 008\n  name: no\n  parent: 007\n"
            "- id: 009\n  name: New\n  kind: x\n  parent: 007\n",
        ),
    ],
)
def test_an_addition_is_laid_out_like_the_rest(name, old, new):
    assert grow(read(name, old), ("B", "New")).read_text(encoding="utf-8") == new


def test_yaml_that_others_load_keeps_labels_as_text():
    labels = ["no", "007", "1e3", "null", "a: b", "=", "2024-01-01"]
    out = grow(read("names.yaml"), *(("Dogs", label) for label in labels))
    assert yaml.safe_load(out.read_text())["Animals"]["Dogs"][2:] == labels


def test_yaml_values_that_are_filled_in_keep_their_type():
    shared = {"active": True, "tax": 0.2, "shop": "7"}
    rows = [(1, "Pets", None, 1), (2, "Dogs", 1, 2), (3, "Cats", 1, 2), (4, "Manx", 3, 3), (5, "Pug", 2, 3)]
    records = [dict(zip(("id", "name", "parent", "level"), row, strict=True)) | shared for row in rows]
    out = grow(read("t.yaml", yaml.safe_dump(records[:-1])), ("Dogs", "Pug"))
    assert yaml.safe_load(out.read_text()) == records


def test_number_ids_stay_numbers():
    added = json.loads(grow(read("flat.json"), ("Dogs", "Pug")).read_text())["categories"][-1]
    assert added == {"id": 71, "title": {"en": "Pug"}, "parentId": 20, "synonyms": []}


def test_a_name_with_a_value_leaves_no_room_and_says_so_ahead():
    source = read("t.json", '{"Pets": {"Dogs": "They bark."}}')
    assert source.taxonomy["Pets > Dogs"].definition == "They bark."
    with pytest.raises(InputError, match='"Dogs" has a value where its children would go'):
        formats.check_output(source, "out.json")


def test_flat_lists_in_groups_with_stubs_for_children():
    def record(id, name, parent, *children):
        return {"id": id, "name": name, "parent_id": parent, "children": list(children)}

    hats = [record("h", "Hats", None, {"id": "h-1", "name": "Caps"}), record("h-1", "Caps", "h")]
    toys = [record("t", "Toys", None)]
    data = {"version": 1, "verticals": [{"name": "A", "categories": hats}, {"name": "B", "categories": toys}]}
    out = grow(read("t.json", json.dumps(data)), ("Hats", "Berets"))
    hats[0]["children"].append({"id": "h-2", "name": "Berets"})
    hats.append(record("h-2", "Berets", "h"))
    assert json.loads(out.read_text()) == data


def test_deprecated_records_may_stand_beside_the_tree():
    content = (
        '{"children": [{"uri": "x:1", "name": "Stars", "children": [{"uri": "x:2", "name": "Novae"}]}],\n'
    )
    source = read("t.json", content + '"deprecated": [{"uri": "x:3", "name": "Ether"}]}')
    assert [concept.label for concept in source.taxonomy.deprecated] == ["Ether"]
    assert formats.read(grow(source, ("Stars", "Dwarfs"))).taxonomy.path_labels("x:4") == ["Stars", "Dwarfs"]
