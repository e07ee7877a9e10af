"""One tree in the tables of many systems, and under any columns that say nothing about it."""

import csv
import io
import random
import re
import shlex

import pytest

from taxograft import formats
from taxograft.errors import InputError
from tests.formats.samples import paths_of, read
from tests.formats.test_cases import CASES, added, edges_of

TREE = {
    "Garden": {"Hand Tools": {"Spades": {}, "Leaf Rakes": {}}, "Plants": {"Roses": {}, "Fruit Trees": {}}},
    "Kitchen": {"Pots": {"Woks": {}, "Stock Pots": {}}, "Knives": {"Cleavers": {}, "Bread Knives": {}}},
}
NEW = ("Kitchen", "Pots", "Milk Pans")


def places(tree, above=(), numbers=()):
    """Each concept's labels from the root, and its number among its siblings at each level."""
    for number, (label, below) in enumerate(tree.items(), 1):
        yield (*above, label), (*numbers, number)
        yield from places(below, (*above, label), (*numbers, number))


def slug(label):
    return label.lower().replace(" ", "-")


def fields(path, numbers, ids):
    def padded(numbers, first, step):
        return (
            f"{first + numbers[0]}" + "".join(f"{n + step:0{1 + bool(step)}}" for n in numbers[1:])
        ).ljust(8, "0")

    cpv, depth = padded(numbers, 29, 0), len(path)
    levels = {}
    for n in range(3):
        has = n < depth
        levels |= {
            f"name{n}": path[n] if has else "",
            f"code{n}": ".".join(map(str, numbers[: n + 1])) if has else "",
            f"own{n}": ".".join(map(str, numbers)) if n == depth - 1 else "",
            f"step{n}": path[n] if n == depth - 1 else "",
            f"local{n}": numbers[n] if has else "",
            f"unspsc{n}": padded(numbers[: n + 1], 9, 9) if has else "",
        }
    return levels | {
        "id": ids[path],
        "parent_id": ids.get(path[:-1], ""),
        "parent_or_0": ids.get(path[:-1], 0),
        "name": path[-1],
        "parent": path[-2] if depth > 1 else "",
        "parent_or_home": path[-2] if depth > 1 else "Home",
        "slug": slug(path[-1]),
        "parent_slug": slug(path[-2]) if depth > 1 else "",
        "xml_id": "shop.categ_" + slug(path[-1]).replace("-", "_"),
        "parent_xml_id": "shop.categ_" + slug(path[-2]).replace("-", "_") if depth > 1 else "",
        "url_path": "/".join(map(slug, path)),
        "id_path": "/".join(str(ids[path[: n + 1]]) for n in range(depth)),
        "path": " > ".join(path),
        "slashes": "/".join(path),
        "full": " / ".join(path),
        "above": "/".join(path[:-1]),
        "full_above": " / ".join(path[:-1]),
        "depth": depth,
        "position": numbers[-1],
        "code": ".".join(map(str, numbers)),
        "parent_code": ".".join(map(str, numbers[:-1])),
        "digits": "".join(map(str, numbers)),
        "cpv": f"{cpv}-{sum(int(d) * w for d, w in zip(cpv, (3, 7, 1) * 3, strict=False)) % 10}",
        "unspsc": padded(numbers, 9, 9),
        "text": f"All about {path[-1].lower()} and/or their care.",
        "foreign": f"Zz{path[-1][::-1].lower()}",
    }


def rows_of(template, tree):
    listed = list(places(tree))
    ids = {path: number for number, (path, _) in enumerate(listed, 3)}
    return [[cell.format(**fields(*place, ids)) for cell in template.split(",")] for place in listed]


def table(header, rows):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def expected(tree):
    return {" > ".join(path) for path, _ in places(tree)}


EXPORTS = {
    "conceptType,conceptUri,code,preferredLabel,status,altLabels,inScheme,description": (
        "Group,http://x.example/isco/C{digits},{digits},{name},released,,http://x.example/scheme/isco,{text}",
        "Group,http://x.example/isco/C213,213,Milk Pans,released,,http://x.example/scheme/isco,",
    ),
    "conceptType,conceptUri,conceptLabel,broaderType,broaderUri,broaderLabel": (
        "Group,{xml_id},{name},Group,{parent_xml_id},{parent}",
        "Group,shop.categ_milk_pans,Milk Pans,Group,shop.categ_pots,Pots",
    ),
    "Level 0 preferred term,Level 1 preferred term,Level 2 preferred term,Description,"
    "Level 0 code,Level 1 code,Level 2 code": (
        "{name0},{name1},{name2},{text},S{code0},{code1},{code2}",
        "Kitchen,Pots,Milk Pans,,S2,2.1,2.1.3",
    ),
    "entity_id,parent_id,path,position,level,name,is_active,url_key,url_path": (
        "{id},{parent_or_0},{id_path},{position},{depth},{name},1,{slug},{url_path}",
        "17,11,10/11/17,,3,Milk Pans,1,milk-pans,kitchen/pots/milk-pans",
    ),
    "entity_id,name,path,is_anchor": ("{id},{name},{id_path},1", "17,Milk Pans,10/11/17,1"),
    "name,url_path,is_active": ("{name},{url_path},Yes", "Milk Pans,kitchen/pots/milk-pans,Yes"),
    "name,path,include_in_menu": ("{name},{above},0", "Milk Pans,Kitchen/Pots,0"),
    "name,path,url_key": ("{name},{slashes},{slug}", "Milk Pans,Kitchen/Pots/Milk Pans,milk-pans"),
    "Order,Level,Code,Parent,Description,This item includes": (
        "39{id:02},{depth},{code},{parent_code},{name},{text}",
        "3917,3,2.1.3,2.1,Milk Pans,",
    ),
    "ID,CODE,HEADING,PARENT_ID,PARENT_CODE,LEVEL": (
        "{id},{code},{name},{parent_id},{parent_code},{depth}",
        "17,2.1.3,Milk Pans,11,2.1,3",
    ),
    "Level,Code,Description": ("{depth},{code},{name}", "3,2.1.3,Milk Pans"),
    "Division,Group,Class,Description": ("{code0},{code1},{code2},{name}", "2,2.1,2.1.3,Milk Pans"),
    "Title,Class,Group,Division": ("{name},{own2},{own1},{own0}", "Milk Pans,2.1.3,,"),
    "Sector,Group,Class,Title": ("{local0},{local1},{local2},{name}", "2,1,3,Milk Pans"),
    "Abteilung,Gruppe,Klasse,Bezeichnung": ("{own0},{own1},{own2},{name}", ",,2.1.3,Milk Pans"),
    "External ID,Name,Parent Category": (
        "{xml_id},{name},{full_above}",
        "shop.categ_milk_pans,Milk Pans,Kitchen / Pots",
    ),
    "External ID,Display Name,Name,Parent Category/External ID": (
        "{xml_id},{full},{name},{parent_xml_id}",
        "shop.categ_milk_pans,Kitchen / Pots / Milk Pans,Milk Pans,shop.categ_pots",
    ),
    "Display Name,Costing Method": ("{full},Standard Price", "Kitchen / Pots / Milk Pans,Standard Price"),
    "Category ID,Active (0/1),Name *,Parent category,Root category (0/1),URL rewritten": (
        "{id},1,{name},{parent},0,{slug}",
        "17,1,Milk Pans,Pots,0,milk-pans",
    ),
    "id_category,id_parent,level_depth,name,link_rewrite": (
        "{id},{parent_or_0},{depth},{name},{slug}",
        "17,11,3,Milk Pans,milk-pans",
    ),
    "term_id,name,slug,description,display_type,parent": (
        "{id},{name},{slug},{text},default,{parent_or_0}",
        "17,Milk Pans,milk-pans,,default,11",
    ),
    "code,parent,label-en_US": ("{slug},{parent_slug},{name}", "milk-pans,pots,Milk Pans"),
    "CODE,BG,EN,FI": ("{cpv},{foreign},{name},{foreign}", "31130000-6,,Milk Pans,"),
    "Code,Title": ("{unspsc},{name}", "11101200,Milk Pans"),
    "Version,Segment,Segment Title,Family,Family Title,Class,Class Title,Class Definition": (
        "v26,{unspsc0},{name0},{unspsc1},{name1},{unspsc2},{name2},{text}",
        "v26,11000000,Kitchen,11100000,Pots,11101200,Milk Pans,",
    ),
    "code1,name1,code2,name2,code3,name3": (
        "{code0},{name0},{code1},{name1},{code2},{name2}",
        "2,Kitchen,2.1,Pots,2.1.3,Milk Pans",
    ),
    "Nr 1,Oben,Nr 2,Mitte,Nr 3,Unten": (
        "{code0},{name0},{code1},{name1},{code2},{name2}",
        "2,Kitchen,2.1,Pots,2.1.3,Milk Pans",
    ),
}


@pytest.mark.parametrize("header", EXPORTS)
def test_an_export_is_read_and_gets_a_row_like_its_own(header):
    template, row = EXPORTS[header]
    source = read("t.csv", table(header.split(","), rows_of(template, TREE)))
    assert paths_of(source.taxonomy) == expected(TREE)
    assert added(source, "Pots", "Milk Pans")[0] == row


def test_a_product_may_be_in_several_categories():
    content = 'SKU,Name,Categories\n1,Wok,"Kitchen > Pots, Sale"\n2,Hoe,"Sale, Garden > Tools"\n'
    content += "3,Pan,Kitchen > Pots\n4,Saw,Garden > Tools\n"
    assert edges_of(read("t.csv", content).taxonomy) == ["Garden>Tools", "Kitchen>Pots"]


def test_the_parents_of_variants_are_not_taken_for_categories():
    content = "SKU,Name,Categories,Parent\nv,Vest,Wear > Tops,\nt,Tee,Wear > Tops,\n"
    content += "h,Hat,Wear > Hats,\nv1,Red vest,,v\n"
    with pytest.raises(InputError, match="--column path=Categories"):
        read("t.csv", content)


@pytest.mark.parametrize(
    ("content", "parent", "row"),
    [
        ("name,path\nGear,\nBags,Gear\nMen,\nTops,Men\n", "Bags", "New,Gear/Bags"),
        ("name,path,on\nA,,1\nBb,A,1\nCc,A,1\nDd,A/Bb,0\nEe,,1\n", "Bb", "New,A/Bb,"),
        (
            "Division,Group,Activity\n1,,Farms\n1,1.1,Crops\n2,,Mines\n2,2.1,Coal\n",
            "Crops",
            "1,1.1,New,1.1.1",
        ),
        ("code,name\n26.1,Chefs\n26.1.7,Cooks\n26.10,Bakers\n26.10.1,Millers\n", "Bakers", "26.10.2,New"),
        ("Kategorie;Unterkategorie;Zahl\nBad;Seife;3\nBad;Tücher;9\nHof;Besen;3\n", "Hof", "Hof;New;"),
    ],
)
def test_small_tables_show_enough(content, parent, row):
    assert added(read("t.csv", content), parent, "New")[0].split("\n")[-1] == row


def test_two_digits_may_make_one_level_of_a_padded_code():
    codes = ["10000000", "10100000", "10101500", "10101509", "10101510", "10101511", "10110000", "11000000"]
    taxonomy = read("t.csv", "code,title\n" + "".join(f"{code},Goods {code}\n" for code in codes)).taxonomy
    assert (taxonomy.path("10101511"), taxonomy.path("10110000")) == (
        [*codes[:3], codes[5]],
        [codes[0], codes[6]],
    )


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("code,name\n4,Oats\n7,Rye\n", {"code": "code", "label": "name"}),
        ("id,name,parent\n1,Oats,8\n2,Rye,9\n", {}),
        ("id,name,url\n1,Oats,http://x.example/a/1\n2,Rye,http://x.example/a/2\n", {}),
        ("id,name\n" + "".join(f"{n},Grain {n}\n" for n in range(1, 40) if n % 7), {}),
        ("name,path\nOats,Food > Grain\nRye,Food > Grain\n" + "Salt,\n" * 9, {}),
        ("id,name,parent\n1,Food,\n2,Rye,1\n", {"path": "id"}),
    ],
)
def test_no_edges_or_few_rows_are_no_success(content, columns):
    with pytest.raises(InputError, match="hierarchy"):
        read("t.csv", content, columns=columns)


def test_a_flat_list_is_said_to_be_one():
    assert [problem.kind for problem in read("t.csv", "Category\nDogs\nCats\n").problems] == ["no edges"]


def test_a_label_column_that_is_given_is_used():
    columns = {"levels": "Section,Division,Group,Class", "label": "Activity"}
    assert (
        formats.read(CASES / "level-codes-with-label-column.csv", columns=columns).taxonomy.label("05")
        == "Stone"
    )
    source = read("t.csv", "path,name\nPets,Tiere\nPets > Dogs,Hunde\n", columns={"label": "name"})
    assert edges_of(source.taxonomy) == ["Tiere>Hunde"]


def test_a_very_long_cell():
    assert len(read("t.csv", f'name,parent,definition\nDogs,Pets,"{"woof " * 40_000}"\n').taxonomy) == 2


LAYOUTS = {
    "name,parent": "{name},{parent}",
    "id,name,parent_id": "{id},{name},{parent_id}",
    "id,parent,title": "{id},{parent_or_0},{name}",
    "id,name,parent": "{id},{name},{parent}",
    "name,path": "{name},{above}",
    "path": "{slashes}",
    "category": "{path}",
    "code,title": "{code},{name}",
    "code,label": "{cpv},{name}",
    "Level 1,Level 2,Level 3": "{name0},{name1},{name2}",
    "Department,Category,Subcategory": "{step0},{step1},{step2}",
    "Division,Group,Class,Activity": "{own0},{own1},{own2},{name}",
    "level,title": "{depth},{name}",
}
DECORATIONS = {
    "url": lambda chance, n: f"https://shop.example/c/{n}",
    "inScheme": lambda chance, n: "http://x.example/scheme/goods",
    "image": lambda chance, n: f"img/cat/{n}.jpg",
    "active": lambda chance, n: chance.choice("0111"),
    "visible": lambda chance, n: chance.choice(["Yes", "No"]),
    "sku": lambda chance, n: f"AB-{chance.randrange(10**5):05}",
    "tariff": lambda chance, n: f"{chance.randrange(1, 99)}.{chance.randrange(1, 20)}",
    "position": lambda chance, n: chance.randrange(1, 6),
    "products": lambda chance, n: chance.randrange(40),
    "updated": lambda chance, n: f"{chance.randrange(1, 4):02}/{chance.randrange(1, 3):02}/2024",
    "description": lambda chance, n: f"For {chance.choice(['indoor', 'home'])}/outdoor use, no. {n}.",
    "owner": lambda chance, n: chance.choice(["Sam Lee", "Kim Roe", "Ann Day"]),
    "type": lambda chance, n: "Group",
}


def random_tree(chance):
    names = iter(
        chance.sample(
            [
                f"{a} {b}"
                for a in ["Red", "Old", "Big", "Dry", "Raw", "Hot", "Wet"]
                for b in ["Tea", "Oak", "Rye", "Ink", "Tin", "Wax", "Gum"]
            ],
            39,
        )
    )

    def grown(depth):
        fewest = 2 if depth < 2 else chance.choice((0, 2, 2))
        return (
            {next(names): grown(depth + 1) for _ in range(fewest and chance.randint(2, 3))}
            if depth < 3
            else {}
        )

    return grown(0)


def decorated(seed):
    """Every other table has a header in unknown words."""
    chance = random.Random(seed)
    tree, header = random_tree(chance), chance.choice(list(LAYOUTS))
    names, rows = header.split(","), rows_of(LAYOUTS[header], tree)
    for name in chance.sample(list(DECORATIONS), chance.randrange(6)):
        at = chance.randrange(len(names) + 1)
        names.insert(at, name)
        for number, row in enumerate(rows):
            row.insert(at, DECORATIONS[name](chance, number))
    return tree, table([f"Sarake {chr(97 + n)}" for n in range(len(names))] if seed % 2 else names, rows)


def test_a_decorated_tree_is_read_rightly_or_refused():
    refused = []
    for seed in range(600):
        tree, content = decorated(seed)
        try:
            assert paths_of(read("t.csv", content).taxonomy) == expected(tree), content
        except InputError as error:
            refused.append(seed)
            for options in re.findall(r"for [a-z ]+, (--column .*?)(?:; |\. Or)", str(error)):
                read(
                    "t.csv", content, columns=dict(option.split("=") for option in shlex.split(options)[1::2])
                )
    assert sum(seed % 2 == 0 for seed in refused) <= 6
    assert len(refused) <= 100
