"""One small taxonomy, as each kind of file gives it."""

from pathlib import Path

from taxograft import formats
from taxograft.taxonomy import Addition

PATHS = {
    "Animals",
    "Animals > Dogs",
    "Animals > Dogs > Poodle",
    "Animals > Dogs > Beagle",
    "Animals > Cats",
    "Plants",
    "Plants > Trees",
}
# id, code, label, parent's id, depth
NODES = [
    ("10", "1", "Animals", "", 1),
    ("20", "1.1", "Dogs", "10", 2),
    ("30", "1.1.1", "Poodle", "20", 3),
    ("40", "1.1.2", "Beagle", "20", 3),
    ("50", "1.2", "Cats", "10", 2),
    ("60", "2", "Plants", "", 1),
    ("70", "2.1", "Trees", "60", 2),
]
LABEL = {id: label for id, _, label, _, _ in NODES}
PARENT = {id: parent for id, _, _, parent, _ in NODES}


def _path(id):
    return [*_path(PARENT[id]), LABEL[id]] if id else []


def _lines(template, head="", tail="", roots=True, between="\n"):
    entries = [
        template.format(
            id=id,
            code=code,
            digits=code.replace(".", ""),
            label=label,
            parent=parent,
            parent_label=LABEL.get(parent, ""),
            parent_or_null=parent or "null",
            parent_or_0=parent or 0,
            depth=depth,
            path=" > ".join(_path(id)),
            slashes="/".join(_path(id)),
            levels=",".join([*_path(id), "", ""][:3]),
            stairs="," * (depth - 1) + label + "," * (3 - depth),
            spaces="  " * (depth - 1),
            tabs="\t" * (depth - 1),
            hashes="#" * depth,
            children=", ".join(child for child in PARENT if PARENT[child] == id),
        )
        for id, code, label, parent, depth in NODES
        if parent or roots
    ]
    return head + between.join(entries) + "\n" + tail


def _statements(concept, edge, head="", tail=""):
    return head + _lines(concept) + _lines(edge, roots=False) + tail


SKOS = "http://www.w3.org/2004/02/skos/core#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
PREFIXES = f"""@prefix ex: <http://example.org/> .
@prefix skos: <{SKOS}> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
XML_ROOT = f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:skos="{SKOS}">\n'

FILES = {
    "edges.csv": _lines("{label},{parent_label}", "child,parent\n", roots=False),
    "edges-reversed.tsv": _lines("{parent_label}\t{label}", "Parent\tChild\n", roots=False),
    "edges-bare.csv": _lines("{parent_label},{label}", roots=False),
    "edges-in.txt": _lines("{label}\t{parent_label}", roots=False),
    "edges-numbered.taxo": _lines("{id}\t{label}\t{parent_label}", roots=False),
    "name-parent.csv": _lines("{label};{parent_label}", "Term;Broader term\n"),
    "ids.csv": _lines("{id},{label},{parent}", "id,label,parent_id\n"),
    "ids-quoted.csv": _lines('"{id}","{label}","{parent_or_0}"', '"CategoryID","Name","ParentID"\n'),
    "ids-german.csv": _lines("{id};{label};{parent}", "Nummer;Bezeichnung;Oberbegriff\n"),
    "ids-bare.tsv": _lines("{id}\t{parent}\t{label}"),
    "ids-parent-label.csv": _lines("{id},{label},{parent_label}", "id,name,parent\n"),
    "ids-synonyms.csv": _lines("{id},{label},{parent},,", "id,label,parent,synonyms,definition\n"),
    "levels.csv": _lines("{levels}", "Level 1,Level 2,Level 3\n"),
    "levels-named.csv": _lines("{id},{levels}", "ID,Department,Category,Subcategory\n"),
    "levels-bare.csv": _lines("{id},{levels}"),
    "levels-leaves.csv": "L1,L2,L3\nAnimals,Dogs,Poodle\n,,Beagle\n,Cats,\nPlants,Trees,\n",
    "levels-coded.csv": "Segment,Segment Title,Family,Family Title,Class,Class Title\n"
    "1,Animals,11,Dogs,111,Poodle\n1,Animals,11,Dogs,112,Beagle\n1,Animals,12,Cats,,\n2,Plants,21,Trees,,\n",
    "stairs.csv": _lines("{stairs}"),
    "depths.csv": _lines("{depth},{label}", "Level,Title\n"),
    "path.csv": _lines("{id},{path}", "category_id,category\n"),
    "path-only.csv": _lines("{slashes}", "Path\n"),
    "codes.csv": _lines("{code},{label}", "Code,Title\n"),
    "codes-digits.tsv": _lines("0{digits}\t{label}"),
    "paths.txt": _lines("{path}"),
    "paths-ids.txt": _lines("{id} - {path}", "# Version: 1\n"),
    "paths-iris.txt": _lines("gid://shop/Category/{digits}   : {path}"),
    "paths-slashes.txt": _lines("/{slashes}"),
    "spaces.txt": _lines("{spaces}{label}"),
    "tabs.txt": _lines("{tabs}{label}"),
    "numbered.txt": _lines("{code}. {label}"),
    "numbered-bare.txt": _lines("{code} {label}"),
    "dashes.txt": "Animals\n- Dogs\n-- Poodle\n-- Beagle\n- Cats\nPlants\n- Trees\n",
    "drawn.txt": "Animals\n├── Dogs\n│   ├── Poodle\n│   └── Beagle\n└── Cats\nPlants\n└── Trees\n",
    "bullets.md": _lines("{spaces}- {label}", "Some words first.\n\n"),
    "headings.md": _lines("{hashes} {label}\n\nAbout it.\n"),
    "nested.json": """[
  {"name": "Animals", "children": [
    {"name": "Dogs", "children": [{"name": "Poodle"}, {"name": "Beagle"}]},
    {"name": "Cats", "children": []}]},
  {"name": "Plants", "children": ["Trees"]}
]""",
    "names.json": '{"Animals": {"Dogs": ["Poodle", "Beagle"], "Cats": {}}, "Plants": {"Trees": null}}',
    "adjacency.json": '{"Animals": ["Dogs", "Cats"], "Dogs": ["Poodle", "Beagle"], "Plants": ["Trees"]}',
    "paths.json": _lines('  "{path}"', "[\n", "]\n", between=",\n"),
    "path-records.json": _lines('  {{"id": {id}, "full_name": "{path}"}}', "[\n", "]\n", between=",\n"),
    "edges.json": _lines('{{"parent":"{parent_label}","child":"{label}"}}', "[", "]", False, ","),
    "flat.json": _lines(
        '\t{{"id": {id}, "title": {{"en": "{label}"}}, "parentId": {parent_or_null}, "synonyms": []}}',
        '{"name": "Export", "version": 2, "categories": [\n',
        "]}\n",
        between=",\n",
    ),
    "keyed.json": _lines('"{id}": {{"label": "{label}", "children": [{children}]}}', "{", "}", between=","),
    "flat.yaml": _lines("- id: {id}\n  name: {label} # a remark\n  children: [{children}]", "---\n"),
    "parents.yml": _lines("  - id: {id}\n    name: {label}\n    parent: {parent}", "terms:\n"),
    "names.yaml": "Animals:\n    Dogs:\n      - Poodle\n      - Beagle\n    Cats:\nPlants:\n    Trees: ~\n",
    "nested.yaml": """taxonomy:
- name: Animals
  subcategories:
  - name: Dogs
    subcategories: [Poodle, Beagle]
  - name: Cats
    description: |
      Small and
      proud.

- name: Plants
  subcategories:
  - Trees
""",
    "broader.ttl": _statements(
        'ex:c{id} a skos:Concept ;\n  skos:prefLabel "{label}"@en ; skos:inScheme ex:all .',
        "ex:c{id} skos:broader ex:c{parent} .",
        PREFIXES,
    ),
    "narrower-xl.ttl": _statements(
        'ex:c{id} a skos:Concept ; xl:prefLabel [ xl:literalForm "{label}"@en ] .',
        "ex:c{parent} skos:narrower ex:c{id} .",
        PREFIXES,
    ),
    "classes.owl": _statements(
        "ex:{label} a owl:Class .", "ex:{label} rdfs:subClassOf ex:{parent_label} .", PREFIXES
    ),
    "skos.nt": _statements(
        f'<http://example.org/{{id}}> <{SKOS}prefLabel> "{{label}}" .',
        f"<http://example.org/{{id}}> <{SKOS}broader> <http://example.org/{{parent}}> .",
    ),
    "skos.rdf": _statements(
        '  <skos:Concept rdf:about="#c{id}">\n    <skos:prefLabel>{label}</skos:prefLabel>\n'
        "  </skos:Concept>",
        '  <rdf:Description rdf:about="#c{id}"><skos:broader rdf:resource="#c{parent}"/></rdf:Description>',
        XML_ROOT,
        "</rdf:RDF>\n<!-- the end -->\n",
    ),
    "skos.jsonld": _lines(
        '{{"uri": "ex:{id}", "type": "Concept", "prefLabel": {{"en": "{label}"}}, "broader": "ex:{parent}"}}',
        f'{{"@context": {{"@vocab": "{SKOS}", "ex": "http://example.org/", "uri": "@id", "type": "@type",\n'
        '"prefLabel": {"@container": "@language"}, "broader": {"@type": "@id"}}, "@graph": [\n',
        "]}\n",
        between=",\n",
    ).replace(', "broader": "ex:"', ""),
    "terms.obo": _lines(
        "[Term]\nid: X:00{id}\nname: {label}\nis_a: X:00{parent} ! {parent_label}\n",
        "format-version: 1.4\n\n",
        "[Typedef]\nid: part_of\n",
    ).replace("is_a: X:00 ! \n", ""),
}


def save(name, content=None, encoding="utf-8"):
    path = Path(name)
    path.write_bytes((FILES[name] if content is None else content).encode(encoding))
    return path


def read(name, content=None, **options):
    return formats.read(save(name, content), **options)


def paths_of(taxonomy):
    return {" > ".join(taxonomy.path_labels(concept.id)) for concept in taxonomy}


def grow(source, *pairs, out=None, **options):
    """Adds each (parent, label), where a parent may be an earlier label, and returns the output's path."""
    labels = {label for _, label in pairs}
    additions = [
        Addition(label, parent if parent in labels else source.taxonomy.resolve(parent), label)
        for parent, label in pairs
    ]
    out = Path(out or "out" + source.path.suffix)
    formats.write(source, additions, out, **options)
    return out
