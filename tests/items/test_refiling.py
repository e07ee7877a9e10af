import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import taxograft
from taxograft import formats
from taxograft.errors import InputError
from taxograft.formats.items import ItemsFile
from taxograft.graph import Access, build_refiling_graph
from tests.items.shop import FILED, PILED, TREE, write_shop
from tests.scripted import WordEmbedder

GROWN = TREE + "Shop > Tools > Hammers\n"


def refile(name="items.csv", taxonomy="shop.txt", **options):
    return taxograft.refile(taxonomy, name, embedder=WordEmbedder(), as_command=True, **options)


def test_items_move_down_and_are_filed_but_never_cross_to_another_branch():
    write_shop(
        [*FILED, *PILED, ("Ivy green hose", ""), ("Jet green hose", "Saws"), ("Kite sharp saw", "Gone")],
        GROWN,
    )
    result = refile()
    assert {(m.text.split()[-1], m.new) for m in result.moved} == {
        ("hammer", "Shop > Tools > Hammers"),
        ("hose", "Shop > Garden > Hoses"),
    }
    assert [(m.text, m.new) for m in result.misfiled] == [("Jet green hose", "Shop > Garden > Hoses")]
    assert '"Gone" (line 49)' in result.notes[0]
    wanted = Path("items.csv").read_text().replace("hammer,Shop > Tools", "hammer,Shop > Tools > Hammers")
    assert Path("items.refiled.csv").read_text() == wanted.replace("hose,\n", "hose,Shop > Garden > Hoses\n")


def test_items_that_a_new_sibling_was_made_for_are_listed_and_a_query_finds_its_name():
    write_shop([*FILED, ("Acme sharp hand hammer", "Saws"), ("tool hammer", "")], GROWN)
    result = refile()
    assert [(m.text, m.new) for m in result.misfiled] == [
        ("Acme sharp hand hammer", "Shop > Tools > Hammers")
    ]
    assert [(m.text, m.new) for m in result.moved] == [("tool hammer", "Shop > Tools > Hammers")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("T", "H"),
        ("Tools", "Hammers"),
        ("Shop/Tools", "Shop/Tools/Hammers"),
        ("shop>tools", "Shop>Tools>Hammers"),
    ],
)
def test_a_category_keeps_its_form(old, new):
    Path("shop.csv").write_text("id,parent,name\nS,,Shop\nT,S,Tools\nW,T,Saws\nH,T,Hammers\n")
    write_shop([(text, old) for text, _ in PILED])
    refile(taxonomy="shop.csv")
    assert f"Acme claw hammer,{new}\n" in Path("items.refiled.csv").read_text()


@pytest.mark.parametrize(
    ("name", "line", "head", "encoding"),
    [
        (
            "a.csv",
            '"007";  {};{};=1+1;"a ""b""\r\nc"\r\n',
            "Products\r\n\r\nSKU;Título;Categoría;x;y\r\n",
            "cp1252",
        ),
        ("a.tsv", "{}\t{}\n", "Product Name\tCategory\n", "utf-16"),
        ("a.txt", "{}\t{}\n\n", "", "utf-8-sig"),
        ("a.jsonl", '{{"x":{{"category":1.50}},  "text":"{}","category" : "{}" }}\n', "", "utf-8"),
    ],
)
def test_only_the_category_cells_change(name, line, head, encoding):
    def content(hammers):
        rows = (line.format(text, hammers if "hammer" in text else place) for text, place in (*FILED, *PILED))
        return (head + "".join(rows)).encode(encoding)

    write_shop(tree=GROWN)
    Path(name).write_bytes(content("Shop > Tools"))
    assert refile(name).written.read_bytes() == content("Shop > Tools > Hammers")


def test_a_workbook_and_files_without_a_category_column_get_theirs():
    write_shop(tree=GROWN)
    formats.write_rows("a.xlsx", [("query", "searches"), ("hammers", 3)])
    Path("a.jsonl").write_text('{"query": "hammers"}\n')
    rows = openpyxl.load_workbook(refile("a.xlsx").written).active.values
    assert list(rows) == [("query", "searches", "category"), ("hammers", "3", "Shop > Tools > Hammers")]
    assert json.loads(refile("a.jsonl").written.read_text())["category"] == "Shop > Tools > Hammers"


def test_the_graph_lists_the_moves_within_its_hosts_folders(tmp_path):
    write_shop(tree=GROWN)
    given = {"taxonomy": GROWN, "items": "items.csv"}
    graph = build_refiling_graph(embedder=WordEmbedder(), access=Access([tmp_path]))
    assert {move["new"] for move in graph.invoke(given)["moved"]} == {"Shop > Tools > Hammers"}
    with pytest.raises(InputError, match="outside the folders"):
        graph.invoke(given | {"items": "../items.csv"})


def test_half_a_character_is_read_as_a_mark():
    Path("a.jsonl").write_text('{"title": "saw \\ud800"}\n')
    assert ItemsFile("a.jsonl").rows[0].text == "saw ?"


def test_an_edited_output_is_never_replaced():
    write_shop(tree=GROWN)
    assert refile().written == refile().written == Path("items.refiled.csv")
    Path("items.refiled.csv").write_text("mine")
    assert refile().written == Path("items.refiled-2.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sku,price\n1,2\n", "no column holds the items' text"),
        ("title,category\n", "it has no items"),
        ("title,category,sub-category\nsaw,Tools,Saws\n", '"sub-category" holds one level'),
        ("title,query\nsaw,saw\n", '"title" and "query" could each be'),
        ("query,count\nsaw,many\n", 'line 2: "many" is no count'),
        ("title,category\nsaw, large,Tools\n", "line 2: this row has more cells"),
        ("title,category\nsaw,Elsewhere\n", "is not in the taxonomy.*belong together"),
        ('{"title": "saw"}\n[1]\n', "line 2: this line is not a JSON object"),
    ],
)
def test_a_file_that_is_unclear_gets_a_message(text, message):
    write_shop()
    Path("items.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        refile()


@given(
    st.lists(st.text("ab ,;\"'=-é\n", max_size=6), min_size=2, max_size=2),
    st.text('ab ,">é', min_size=1).map(str.strip),
)
def test_a_changed_cell_reads_back_and_leaves_its_neighbours(others, category):
    def row(cell):
        return ",".join('"' + text.replace('"', '""') + '"' for text in (others[0], "saw", cell, others[1]))

    Path("items.csv").write_text(f"x,title,category,y\n{row('old')}\n", encoding="utf-8")
    changed = ItemsFile("items.csv").changed({1: [category]}, [])
    assert changed.decode() == f"x,title,category,y\n{row(category)}\n"
