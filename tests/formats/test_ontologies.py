import fastobo
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace

from taxograft import formats
from taxograft.errors import InputError
from taxograft.taxonomy import Addition, Concept, Name
from tests.formats.samples import FILES, PREFIXES, grow, paths_of, read

EX = Namespace("http://example.org/")
XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
LABEL = '=A "b" <c> & \\d! {é}'
THESAURUS = (
    PREFIXES
    + """
ex:all a skos:ConceptScheme ; skos:prefLabel "All"@en ; skos:hasTopConcept ex:1 .
ex:1 a skos:Concept ; skos:prefLabel "Pets"@en, "Tiere"@de ; skos:narrower ex:2 ; skos:inScheme ex:all ;
    skos:broader <http://elsewhere.example/300> ; skos:notation "1" .
ex:2 a skos:Concept, ex:Breed ; skos:prefLabel "Dogs"@en, "Hunde"@de ;
    skos:altLabel "Hounds"@en-GB, "Köter"@de ;
    skos:definition "They bark."@en ; skos:broader ex:1 ; skos:inScheme ex:all ; skos:notation "2" .
ex:3 a skos:Concept ; skos:prefLabel "Dodos"@en ; owl:deprecated true ; skos:broader ex:1 .
"""
)


def graph(path, syntax=None):
    return rdflib.Graph().parse(path, format=syntax, publicID="http://example.org/file")


def test_labels_come_in_the_main_language_or_the_one_asked_for():
    taxonomy = read("t.ttl", THESAURUS).taxonomy
    assert (paths_of(taxonomy), taxonomy.language) == ({"Pets", "Pets > Dogs"}, "en")
    assert (taxonomy[str(EX["2"])].synonyms, taxonomy[str(EX["2"])].definition) == (("Hounds",), "They bark.")
    assert [concept.label for concept in taxonomy.deprecated] == ["Dodos"]
    assert read("t.ttl", THESAURUS, language="de-AT").taxonomy[str(EX["2"])].synonyms == ("Köter",)
    with pytest.raises(InputError, match=r'no labels in "fr"\. Give --language one of: en, de'):
        read("t.ttl", THESAURUS, language="fr")


@pytest.mark.parametrize(
    ("name", "comment", "language", "label"),
    [
        ("Dog", "en", "en", "Dog"),
        ("Dog", "de", "de", "Hund"),
        ("Hund", "en", "de", "Hund"),
        ("c17", "en", "de", "Hund"),
    ],
)
def test_labels_that_only_translate_the_names_are_not_the_main_language(name, comment, language, label):
    content = f'ex:{name} a owl:Class ; rdfs:label "Hund"@de ; rdfs:comment "Barks."@{comment} .'
    taxonomy = read("t.ttl", PREFIXES + content).taxonomy
    assert (taxonomy.language, paths_of(taxonomy)) == (language, {label})


def test_a_new_concept_is_like_its_siblings():
    source = read("t.ttl", THESAURUS, language="de")
    assert set(graph(grow(source, ("Tiere", "Katzen"))) - graph(source.path)) == {
        (EX["4"], RDF.type, SKOS.Concept),
        (EX["4"], RDF.type, EX.Breed),
        (EX["4"], SKOS.prefLabel, Literal("Katzen", lang="de")),
        (EX["4"], SKOS.broader, EX["1"]),
        (EX["4"], SKOS.inScheme, EX.all),
        (EX["4"], SKOS.notation, Literal("4")),
        (EX["1"], SKOS.narrower, EX["4"]),
    }


def test_skos_xl_labels_stay_skos_xl():
    new = graph(grow(read("narrower-xl.ttl"), ("Dogs", "Pug")))
    assert new.value(new.value(EX.c71, XL.prefLabel), XL.literalForm) == Literal("Pug", lang="en")
    assert (EX.c20, SKOS.narrower, EX.c71) in new
    assert (None, SKOS.broader, None) not in new


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("broader.ttl", "ttl"),
        ("classes.owl", "ttl"),
        ("skos.nt", "nt"),
        ("skos.rdf", "xml"),
        ("skos.jsonld", "json-ld"),
    ],
)
def test_rdflib_reads_the_old_statements_and_the_new(name, syntax):
    old, new = graph(read(name).path, syntax), graph(grow(read(name), ("Dogs", LABEL)), syntax)
    assert set(old) < set(new)
    [added] = set((new - old).subjects())
    assert LABEL in {str(value) for value in new.objects(added)}
    assert (new.value(added, SKOS.broader) or new.value(added, RDFS.subClassOf)) in set(old.subjects())


@pytest.mark.parametrize(
    "content",
    [
        f'[{{"@id": "{EX}1", "@type": ["{SKOS}Concept"], "{SKOS}prefLabel": [{{"@value": "Pets"}}]}}]',
        f'{{"@context": {{"s": "{SKOS}", "@language": "en"}}, "@graph": {{"@id": "{EX}1", '
        '"@type": "s:Concept", "s:prefLabel": "Pets"}}',
        f'{{"@context": {{"s": "{SKOS}"}}, "@id": "{EX}1", "@type": "s:Concept", "s:prefLabel": "Pets"}}',
    ],
)
def test_json_ld_of_other_forms(content):
    out = grow(read("t.jsonld", content), ("Pets", "Dogs"))
    assert (EX["2"], SKOS.broader, EX["1"]) in graph(out, "json-ld")


def test_only_the_files_own_named_classes_are_concepts():
    source = read(
        "t.ttl",
        PREFIXES
        + """
        ex:Food a owl:Class ; rdfs:label "Food" ; rdfs:subClassOf owl:Thing, <http://other.example/Stuff> .
        <http://other.example/Stuff> a owl:Class .
        ex:Pizza a owl:Class ; rdfs:label "Pizza" ; rdfs:subClassOf ex:Food, [ a owl:Restriction ] .
        ex:HotPizza a owl:Class ;
            owl:equivalentClass [ owl:intersectionOf (ex:Pizza [ a owl:Restriction ]) ] .
        """,
    )
    assert paths_of(source.taxonomy) == {"Food", "Food > Pizza", "Food > Pizza > HotPizza"}
    assert source.problems == []


@pytest.mark.parametrize(
    ("target", "syntax"), [("ttl", "ttl"), ("rdf", "xml"), ("nt", "nt"), ("jsonld", "json-ld")]
)
def test_conversion_to_skos(target, syntax):
    new = graph(grow(read("terms.obo"), ("Dogs", LABEL), out=f"out.{target}"), syntax)
    assert (len(set(new.subjects(RDF.type, SKOS.Concept))), len(set(new.subjects(SKOS.topConceptOf)))) == (
        8,
        2,
    )
    parent = new.value(new.value(None, SKOS.prefLabel, Literal(LABEL)), SKOS.broader)
    assert str(parent) == "http://purl.obolibrary.org/obo/X_0020"


def test_conversion_to_owl_keeps_what_the_model_holds():
    source = read("t.ttl", THESAURUS)
    new = graph(grow(source, out="out.owl"), "xml")
    assert {(EX["2"], RDF.type, OWL.Class), (EX["2"], RDFS.subClassOf, EX["1"])} < set(new)
    assert formats.read("out.owl").taxonomy.to_json() == source.taxonomy.to_json()


def test_names_and_definitions_in_every_language():
    dogs = read("t.ttl", THESAURUS, language="de").taxonomy[str(EX["2"])]
    assert set(dogs.names) == {Name("Dogs", "label", "en"), Name("Hounds", "exact", "en-gb"), Name("Köter")}
    assert (dogs.definition, dogs.other_definitions, dogs.notation) == ("", (("en", "They bark."),), "2")


@pytest.mark.parametrize("target", ["obo", "owl", "ttl", "json", "yaml"])
def test_synonyms_keep_their_scope(target):
    synonyms = ['"canine (exact)" EXACT', '"puppy" NARROW', '"pet (broad, plural)" EXACT', '"cur (slang)"']
    content = "[Term]\nid: X:001\nname: dog\n" + "".join(f"synonym: {text} []\n" for text in synonyms)
    source = read("t.obo", content + 'synonym: "perro (Spanish, exact)" EXACT Spanish []\n')
    notes = formats.write(source, [], f"out.{target}")
    [dog] = taxonomy = formats.read(f"out.{target}").taxonomy
    assert {n for n in dog.names if not n.language} == {
        Name("canine"),
        Name("puppy", "narrow"),
        Name("pet", "broad"),
        Name("cur (slang)", "related"),
    }
    assert (taxonomy.named("canine"), taxonomy.named("puppy")) == ([dog.id], ())
    assert (Name("perro", "exact", "es") in dog.names) != ("other languages (1)" in str(notes))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "t.csv",
            "id,name,name_de,parent,narrow synonyms,definition_de,notation\n"
            "1,Dog,Hund,,Pup,Bellt.,A1\n2,Pug,,1",
        ),
        (
            "t.yaml",
            "- {id: 1, name: Dog, name_de: Hund, narrow_synonyms: [Pup], definition_de: Bellt., code: A1}",
        ),
        (
            "t.yaml",
            "- {id: 1, name: {en: Dog, de: Hund}, narrowSynonyms: Pup, def: {de: Bellt.}, code: A1}",
        ),
    ],
)
def test_tables_and_records_give_the_same_details(name, content):
    names = (Name("Hund", "label", "de"), Name("Pup", "narrow"))
    assert read(name, content).taxonomy["1"] == Concept("1", "Dog", names, "", (("de", "Bellt."),), "A1")


def test_obo_clauses():
    taxonomy = read(
        "t.obo",
        '[Term]\nid: X:1\n! a remark\nname: a\\, b ! why\nmade_up: tag\ndef: "Say \\"hi\\"." [P:1]\n'
        'is_a: BFO:1 ! elsewhere\n\n[Term]\nid: X:2\nname: c\nis_a: X:1 {source="P:2"} ! a, b\n'
        'synonym: "see" RELATED []\n\n[Term]\nid: BFO:1\n',
    ).taxonomy
    assert paths_of(taxonomy) == {"a, b", "a, b > c"}
    assert (taxonomy["X:1"].definition, taxonomy["X:2"].synonyms) == ('Say "hi".', ("see",))


def test_fastobo_reads_awkward_labels_and_synonyms():
    formats.write(
        read("terms.obo"), [Addition("a", "X:0020", LABEL)], "out.obo", synonyms=[("X:0020", LABEL)]
    )
    frames = {str(frame.id): frame for frame in fastobo.load("out.obo")}
    assert len(frames) == FILES["terms.obo"].count("id: ") + 1
    assert frames["X:0071"][0].name == frames["X:0020"][1].synonym.desc == LABEL


def test_a_language_attribute_without_its_prefix():
    assert (
        read(
            "t.xml", FILES["skos.rdf"].replace("<skos:prefLabel>", '<skos:prefLabel lang="en">')
        ).taxonomy.language
        == "en"
    )


EDITED_FILE = """# As the Ontology Development Kit keeps it
Prefix(obo:=<http://purl.obolibrary.org/obo/>)
Prefix(oio:=<http://www.geneontology.org/formats/oboInOwl#>)
Ontology(<http://purl.obolibrary.org/obo/my.owl> <http://purl.obolibrary.org/obo/my/2020/my.owl>
Import(<http://purl.obolibrary.org/obo/my/imports/go_import.owl>)
Annotation(rdfs:comment "Ours (all of it)")
Declaration(Class(obo:GO_0000009))
# Class: obo:MY_0000001 (cell)
AnnotationAssertion(rdfs:label obo:MY_0000001 "cell"@en)
AnnotationAssertion(Annotation(oio:hasDbXref "PMID:1") obo:IAO_0000115 obo:MY_0000001 "A \\"unit\\" (#1)
of life."^^xsd:string)
SubClassOf(obo:MY_0000001 obo:GO_0000009)
AnnotationAssertion(rdfs:label <http://purl.obolibrary.org/obo/MY_0000002> "neuron"@en)
AnnotationAssertion(oio:hasNarrowSynonym obo:MY_0000002 "motor neuron"@en)
EquivalentClasses(obo:MY_0000002
    ObjectIntersectionOf(obo:MY_0000001 ObjectSomeValuesFrom(obo:RO_0000001 obo:GO_0000009)))
)
# The end (really)
"""


def test_functional_syntax():
    grown = formats.read(grow(read("my-edit.owl", EDITED_FILE), ("cell", LABEL))).taxonomy
    cell, neuron, new = grown
    assert paths_of(grown) == {"cell", "cell > neuron", f"cell > {LABEL}"}
    assert (cell.definition, neuron.names) == ('A "unit" (#1) of life.', (Name("motor neuron", "narrow"),))
    assert new.id == "http://purl.obolibrary.org/obo/MY_0000003"
