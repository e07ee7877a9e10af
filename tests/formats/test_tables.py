import io
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from taxograft import formats
from taxograft.errors import InputError
from taxograft.taxonomy import Addition
from tests.formats.samples import FILES, PATHS, grow, paths_of, read, save

IDS = FILES["ids.csv"]
EDGES = "Dogs,Animals\nPoodle,Dogs\nBeagle,Dogs\nCats,Animals\nTrees,Plants\n"
LEVELS = "Animals,Dogs,Poodle\nAnimals,Dogs,Beagle\nAnimals,Cats,\nPlants,Trees,\n"
THREE_LEVELS = [
    "Parent Category,Category,Subcategory",
    "Grandparent,Parent,Child",
    "Category,Subcategory,Item",
]


@pytest.mark.parametrize(
    "content",
    [
        IDS.replace(",", ";"),
        IDS.replace(",", "\t"),
        IDS.replace(",", ", "),
        "sep=|\n" + IDS.replace(",", "|"),
        "Our categories, as of May\n\n" + IDS,
        "Report,,\nKeys,Names,\n" + IDS,
        IDS.replace("\n", "\n,,\n\n") + "Source: our own survey,,\n",
        IDS.replace("id,label,parent_id", " ID ,Label,PARENT ID"),
        IDS.replace("id,label,parent_id", "id,Bezeichnung,parent_id"),
        IDS.replace("id,label,parent_id", "Nummer,label,parent"),
        IDS.replace(",10\n", ",10.0\n").replace(",\n", ",NULL\n"),
        IDS.replace("Animals,", "Animals,10").replace("Dogs", "Dogs\xa0\u200b"),
        "slug,type,id,name,parent\n"
        + "".join(f"s{n},plain,{row}\n" for n, row in enumerate(IDS.split()[1:])),
        FILES["name-parent.csv"].replace("\n", ";Other\n").replace("Other", "Narrower term", 1),
        FILES["edges.csv"].replace("\n", ",is-a\n").replace("is-a", "type", 1),
        "Our categories\n\nCategories\n" + FILES["paths.txt"],
        "Pfad\n" + FILES["paths.txt"],
        "```csv\n" + FILES["codes.csv"] + "```\n",
        "Subcategory,Category,Department\nPoodle,Dogs,Animals\nBeagle,Dogs,Animals\n,Cats,Animals\n,Trees,Plants",
        *(
            f"Name,Parent\nAnimals,{none}\nPlants,{none}\n" + EDGES
            for none in ("None", "NULL", "-", "0", "#N/A")
        ),
        "Sub Category,Parent Category\n" + EDGES,
        "Child,Parent,Grandparent\n" + EDGES.replace(",Dogs\n", ",Dogs,Animals\n"),
        "Name,Parent\n" + EDGES.replace(",Dogs", ",Animals / Dogs"),
        "Name,Parent\n" + EDGES + "\nSource: our own survey,\n",
        *(f"{header}\n{LEVELS}" for header in THREE_LEVELS),
        *("L1,L2,L3\n" + LEVELS.replace(",\n", f",{filler}\n") for filler in ("-", "NULL", "N/A")),
        "L1,L2,L3,Products\n" + LEVELS.replace("\n", ",2\n") + "Total,,,8\n,,,\nLast updated 3 May,,,\n",
        *(
            "L1,L2,L3,Sales\n" + LEVELS.replace("\n", ",$2\n") + total
            for total in ("Total,,,$8", "Total,-,-,8 EUR", ",,Total,8", "Total,Total,Total,8", "Summe,3,2,8")
        ),
        "path,items,note\n" + "".join(f"{path},1,Total care\n" for path in sorted(PATHS)) + "Total,7,\n",
        IDS.replace("\n", ",1\n").replace("parent_id,1", "parent_id,items") + ",Total,,7\n",
        "SKU,Name,Categories\n" + "".join(f"A{n},Item {n},{path}\n" for n, path in enumerate(sorted(PATHS))),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    source = read("table.csv", content)
    assert paths_of(source.taxonomy) == PATHS
    assert source.problems == []


@pytest.mark.parametrize(
    ("content", "path"),
    [
        ("child,parent\nCanada,NA\nMexico,NA\n", "NA > Canada"),
        ("child,parent\nDogs,Root\nCats,Root\n", "Root > Dogs"),
        ("child,parent\n1,0\n2,0\n", "0 > 1"),
        ("child,parent\nVideo,Audio/Video\nAudio,Audio/Video\n", "Audio/Video > Video"),
        ("L1,L2\nSizes,N/A\nSizes,Large\n", "Sizes > N/A"),
        ("L1,L2\nTotal,\n,Food\n,Rent\n", "Total > Rent"),
        ("L1,L2\nTotal,\nTotal,Food\n", "Total > Food"),
        ("L1,L2\nFuel,\n,Shell\n,Total\n", "Fuel > Total"),
        ("name,id,parent_id\nFuel,1,\nShell,2,1\nTotal,3,1\n", "Fuel > Total"),
        ("title,level\nTotal,1\nFood,2\nRent,2\n", "Total > Rent"),
        ("Category,Subcategory\nBags,Cases\nPhones,Bags\nGarden,Tools\n", "Bags > Cases"),
    ],
)
def test_a_name_that_looks_like_a_filler_a_total_or_a_path_stays(content, path):
    assert path in paths_of(read("t.csv", content).taxonomy)


@pytest.mark.parametrize("header", THREE_LEVELS)
def test_levels_under_other_names_can_grow_deeper(header):
    out = grow(read("t.csv", f"{header}\n{LEVELS}"), ("Poodle", "Toy"))
    assert paths_of(formats.read(out).taxonomy) == PATHS | {"Animals > Dogs > Poodle > Toy"}


def test_category_and_subcategory_may_head_an_edge_list():
    source = read("t.csv", "Category,Subcategory\nAnimals,Dogs\nDogs,Poodle\nPoodle,Toy\n")
    assert source.taxonomy.path_labels("Toy") == ["Animals", "Dogs", "Poodle", "Toy"]


def test_parents_given_by_path_stay_so():
    source = read("t.csv", "Name,Parent\n" + EDGES.replace(",Dogs", ",Animals / Dogs"))
    assert grow(source, ("Cats", "Manx")).read_text().split("\n")[5] == "Manx,Animals / Cats"


def test_parents_in_merged_cells_are_not_taken_for_roots():
    content = "Parent,Child\nAnimals,Dogs\n,Cats\nPlants,Trees\n,Ferns\n"
    with pytest.raises(InputError, match=r"--column parent=Parent; .* --column levels=Parent,Child"):
        read("t.csv", content)
    assert "Plants > Ferns" in paths_of(read("t.csv", content, columns={"levels": "Parent,Child"}).taxonomy)
    assert "Ferns" in paths_of(read("t.csv", content, columns={"parent": "Parent"}).taxonomy)


def test_a_new_category_in_a_list_of_products_is_no_product():
    source = read("t.csv", "Product Name,Category,Subcategory\nWok,Kitchen,Pots\nSpade,Garden,Tools\n")
    assert source.unread_columns == ["Product Name"]
    assert "\n,Kitchen,Knives\n" in grow(source, ("Kitchen", "Knives")).read_text()


def test_labels_that_look_like_something_else():
    source = read("t.csv", 'child,parent\nNA,Things\n007,NA\n"Washers, dryers",007\nnull,Things\n')
    assert paths_of(source.taxonomy) >= {"Things > NA > 007 > Washers, dryers", "Things > null"}
    assert source.label_is_identity


def test_a_quotation_mark_in_plain_tsv_is_text():
    source = read("t.tsv", 'child\tparent\n"Big" cats\tCats\n')
    assert grow(source, ("Cats", '5" kittens')).read_text().endswith('"Big" cats\tCats\n5" kittens\tCats\n')


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Art,Gattung\n" + FILES["edges-bare.csv"], "--column child=Gattung --column parent=Art"),
        ("A,B\nB,C\n", "--column child=2 --column parent=1; .* --column child=1 --column parent=2"),
        ("id,label\n1,Dogs\n2,Cats\n3,Cats\n", "--column ROLE=NAME: child and parent"),
    ],
)
def test_an_ambiguous_table_shows_the_options_to_pass(content, options):
    with pytest.raises(InputError, match=options):
        read("t.csv", content)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Titel\n\nOben,Unten\n" + FILES["edges-bare.csv"], {"child": "unten", "parent": "Oben"}),
        (FILES["edges-bare.csv"], {"child": "2", "parent": "1"}),
        (FILES["levels.csv"].replace("Level 1,Level 2,Level 3", "A,B,C"), {"levels": "A, B, C"}),
        (FILES["codes.csv"].replace("Code,Title", "X,Y"), {"code": "X", "label": "Y"}),
    ],
)
def test_options_name_the_columns(content, columns):
    out = grow(read("t.csv", content, columns=columns), ("Poodle", "Toy"))
    assert paths_of(formats.read(out, columns=columns).taxonomy) == PATHS | {"Animals > Dogs > Poodle > Toy"}


def test_other_columns_are_filled_where_they_follow_from_the_place():
    rows = "1,Animals,,1,Zoo,12\n2,Dogs,1,2,Zoo,7\n3,Pug,2,3,Zoo,3\n4,Plants,,1,Park,5\n5,Trees,4,2,Park,8\n"
    source = read("t.csv", "id,name,parent,level,site,stock\n" + rows)
    assert grow(source, ("Pug", "Black pug")).read_text().split("\n")[4] == "6,Black pug,3,4,Zoo,"


def test_a_new_row_just_above_a_row_that_gains_a_synonym():
    source = read("ids-synonyms.csv")
    out = grow(source, ("Dogs", "Pug"), synonyms=[("50", "Felines")])
    assert "\n71,Pug,20,,\n50,Cats,10,Felines,\n" in out.read_text()


def test_the_first_accent_in_a_plain_table_gets_a_note():
    [note] = formats.write(read("ids.csv"), [Addition("a", "20", "Löwchen")], "out.csv")
    assert "import the file as UTF-8" in note
    assert formats.write(formats.read("out.csv"), [Addition("a", "20", "Épagneul")], "again.csv") == []


def test_a_deeper_addition_gets_a_level_column():
    lines = grow(read("levels.csv"), ("Poodle", "Toy")).read_text().split("\n")
    assert (lines[0], lines[4]) == ("Level 1,Level 2,Level 3,Level 4", "Animals,Dogs,Poodle,Toy")


def test_lettered_sections_hold_the_codes_after_them():
    source = read(
        "t.csv", "Code,Description\nA,Farming\n01,Crops\n01.1,Annual\n01.11,Cereals\nB,Mining\n05,Coal\n"
    )
    assert paths_of(source.taxonomy) >= {"Farming > Crops > Annual > Cereals", "Mining > Coal"}


def test_languages_synonyms_definitions_and_deprecation():
    content = "id,label_en,label_de,parent,synonyms,definition,status\n1,Pets,Tiere,,,,\n"
    content += "2,Dogs,Hunde,1,Hounds; Mutts,They bark.,active\n3,Dodos,Dodos,1,,,Deprecated\n"
    taxonomy = read("t.csv", content).taxonomy
    assert (taxonomy["2"].synonyms, taxonomy["2"].definition) == (("Hounds", "Mutts"), "They bark.")
    assert ([concept.id for concept in taxonomy.deprecated], taxonomy.language) == (["3"], "en")
    german = read("t.csv", content, language="de")
    assert paths_of(german.taxonomy) == {"Tiere", "Tiere > Hunde"}
    assert "\n4,,Katzen,1,,," in grow(german, ("Tiere", "Katzen")).read_text()


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".csv") and name != "depths.csv"])
def test_every_layout_in_a_workbook(name):
    formats.write_rows("book.xlsx", formats.read_rows(save(name)))
    out = grow(formats.read("book.xlsx"), ("Poodle", "=Toy"), ("Animals", "Birds"))
    assert paths_of(formats.read(out).taxonomy) == PATHS | {
        "Animals > Dogs > Poodle > =Toy",
        "Animals > Birds",
    }


def test_a_workbook_whose_order_matters_is_refused_before_a_run():
    formats.write_rows("book.xlsx", formats.read_rows(save("depths.csv")))
    with pytest.raises(InputError, match="Write to another format"):
        formats.check_output(formats.read("book.xlsx"), "out.xlsx")


def test_footnote_marks_are_no_part_of_a_label():
    book, raised = openpyxl.Workbook(), InlineFont(vertAlign="superscript")
    book.active.append(["child", "parent"])
    book.active.append(
        [CellRichText("m", TextBlock(raised, "2")), CellRichText("Units", TextBlock(raised, "a"))]
    )
    book.save("book.xlsx")
    assert "Units > m2" in paths_of(formats.read("book.xlsx").taxonomy)


def test_an_open_document_sheet_is_read_but_not_added_to():
    row = "<table:table-row>{}</table:table-row>".format
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(row("".join(map(cell, line.split(",")))) for line in FILES["edges.csv"].split())
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Terms">{rows}</table:table>')
    assert paths_of(formats.read("book.ods").taxonomy) == PATHS
    with pytest.raises(InputError, match=r"only \.xlsx workbooks"):
        formats.check_output(formats.read("book.ods"), "out.ods")


def test_a_workbook_keeps_all_else():
    book = openpyxl.Workbook()
    book.active.append(["Read me", "=1+1"])
    sheet = book.create_sheet("Terms")
    for row in [("id", "label", "parent"), (1, "Pets", None), (2, "Dogs", 1)]:
        sheet.append(row)
    for cell in ("A2", "A3", "C3"):
        sheet[cell].number_format = "000"
    sheet["B3"].font = sheet["B9"].font = Font(italic=True)
    sheet.add_table(Table(displayName="Terms", ref="A1:C3"))
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 2, 1, 3))
    sheet.add_chart(chart)
    book.save("book.xlsx")

    source = formats.read("book.xlsx")
    assert list(source.taxonomy.edges()) == [("001", "002")]
    out = grow(source, ("Pets", "=Cats"))
    old, new = zipfile.ZipFile("book.xlsx"), zipfile.ZipFile(out)
    changed = [part for part in old.namelist() if old.read(part) != new.read(part)]
    assert sorted(changed) == ["xl/tables/table1.xml", "xl/worksheets/sheet2.xml"]
    sheet = openpyxl.load_workbook(out)["Terms"]
    assert (sheet["B4"].value, sheet["B4"].data_type, sheet["B4"].font.italic) == ("=Cats", "s", True)
    assert (sheet["A4"].value, sheet.tables["Terms"].ref) == ("003", "A1:C4")


def test_a_workbook_grows_below_its_total():
    book = openpyxl.Workbook()
    for row in (["path", "items"], ["Pets > Dogs", 2], ["Pets > Cats", 3], ["Total", 5]):
        book.active.append(row)
    book.active.add_table(Table(displayName="Terms", ref="A1:B4", totalsRowCount=1))
    book.save("book.xlsx")
    out = grow(formats.read("book.xlsx"), *(("Dogs", label) for label in ("Pug", "Poodle", "Beagle")))
    assert len(formats.read(out).taxonomy) == 6
    assert openpyxl.load_workbook(out).active.tables["Terms"].ref == "A1:B4"


def test_a_workbook_that_unpacks_to_far_more_than_its_size_is_refused():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(40 << 20))
    with pytest.raises(InputError, match="unpacks to 40 MB"):
        formats.read(save("big.xlsx", packed.getvalue().decode("latin-1"), "latin-1"))


cells = st.one_of(
    st.sampled_from(
        ["=1+1", "'=1", "-5", "-x", "+", "@a", " =a", "007", "a;b;c", 'say "hi"', "two\nlines", " x"]
    ),
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=6),
)


@pytest.mark.parametrize("name", ["rows.csv", "rows.tsv", "rows.xlsx"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.lists(cells, min_size=2, max_size=2), max_size=4))
def test_rows_are_read_back_as_written(name, rows):
    formats.write_rows(name, [["parent", "label"], *rows])
    assert formats.read_rows(name) == [["parent", "label"], *rows]


def test_no_cell_of_a_csv_file_begins_like_a_formula():
    formats.write_rows("rows.csv", [["=1+1", "@sum", "-2+3", "-2"]])
    assert formats.read_text("rows.csv") == "'=1+1,'@sum,'-2+3,-2\n"


@pytest.mark.parametrize(
    ("codes", "parent"),
    [(["1", *(f"1.{n}" for n in range(1, 12))], "1"), (["A01", "A01.1", "A01.11"], "A01.1")],
)
def test_whether_two_digits_are_one_number_or_two_levels(codes, parent):
    taxonomy = read("t.csv", "code,title\n" + "".join(f"{code},Name {code} x\n" for code in codes)).taxonomy
    assert taxonomy.parents(codes[-1]) == [parent]


def test_the_codes_of_every_level_are_filled_in():
    assert "\n1,Animals,13,Birds,,\n" in grow(read("levels-coded.csv"), ("Animals", "Birds")).read_text()
