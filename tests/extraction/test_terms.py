"""With a taxonomy: the documents' terms, joined, linked and proposed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taxograft
from taxograft import formats
from taxograft.errors import InputError
from taxograft.evals.prose import matched, prose
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.concepts import Name
from taxograft.text.glossary import Glossary, notes_on
from taxograft.text.known_names import KnownNames
from taxograft.text.passage import Passage
from taxograft.text.term_tagger import tagged_terms, words_of
from taxograft.text.variants import abbreviations, heads_of, term_key
from tests.extraction.files import INSTRUMENTS, answering
from tests.scripted import WordEmbedder


def extract(*texts, **options):
    documents = [{"id": f"d{number}", "text": text} for number, text in enumerate(texts)]
    usual = {"into": INSTRUMENTS, "model": answering("0"), "embedder": WordEmbedder(), "read": "none"}
    return taxograft.extract(documents, **usual | options)


def test_a_term_in_no_link_is_proposed_once_with_its_documents_and_quotes(marked_terms):
    marked_terms += ["alto flute", "AF", "wooden alto flute", "violin", "novel flute", "wooden"]
    result = extract(
        "Alto flutes (AFs) sound low. We tuned the violins to the novel flute.",
        "She owns two AFs. Her wooden alto flute is old.",
    )
    assert {p.label: p.parent for p in result.passed} == {
        "alto flute": "flute",
        "wooden alto flute": "alto flute",
    }
    assert len(result.proposals) == 2
    evidence = [(e.about, e.text) for e in result.passed[0].evidence]
    assert ("d0", "Alto flutes (AFs) sound low.") in evidence and (
        "",
        "In 2 documents; also as AFs",
    ) in evidence
    terms = {term["name"]: (term["documents"], bool(term["concept_id"])) for term in result.terms}
    assert (terms["alto flute"], terms["violin"]) == ((2, False), (1, True))


def test_the_limit_keeps_the_terms_of_most_documents_and_all_of_a_stated_kind(marked_terms):
    marked_terms += ["alto flute", "bass flute", "piccolo"]
    result = extract("A bass flute met an alto flute.", "An alto flute. A piccolo is a flute.", max_terms=1)
    assert {p.label for p in result.proposals} == {"alto flute", "piccolo"}


def test_a_long_form_that_holds_its_abbreviation_is_not_spelt_out_again():
    passage = Passage("We saw BET proteins (BETs).")
    glossary = Glossary([("d", passage.text, notes_on(passage, [(7, 19, 0.9)]))])
    assert [term.name for term in glossary.terms.values()] == ["BET protein"]


def test_an_abbreviation_means_what_its_own_document_says():
    texts = ["The bass oboe (BO) honks.", "A barrel organ (BO) plays.", "The BO broke."]
    passages = [Passage(text) for text in texts]
    glossary = Glossary(
        (str(n), p.text, notes_on(p, [(*p.places("BO")[0], 0.9)])) for n, p in enumerate(passages)
    )
    assert [glossary.spelled_out("BO", id) for id in "012"] == ["bass oboe", "barrel organ", "BO"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw dauciform roots (DRs) there.", ["dauciform roots"]),
        ("Une échographie cardiaque (EC) suffit.", ["échographie cardiaque"]),
        ('It is a "bridge to repair" (BTR; n = 3).', ["bridge to repair"]),
        ("It was made in Ohio (USA), by hand (see).", []),
    ],
)
def test_abbreviations(text, expected):
    assert [text[start:end] for _, start, end in abbreviations(text)] == expected


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Tips of the roots", "root-tip"),
        ("en", "β-blockers", "beta blocker"),
        ("en", "larvae", "larva"),
        ("fr", "canaux latéraux", "canal latéral"),
        ("ja", "水稲", "水稲"),
    ],
)
def test_variants_are_one_term(language, one, other):
    assert term_key(one, language) == term_key(other, language) != term_key("learn", language)


@pytest.mark.parametrize(
    ("language", "name", "head", "modifier"),
    [
        ("en", "deep root of maize", "root", "maize"),
        ("fr", "flûte de bambou", "flûte", "bambou"),
        ("de", "Querflöte", "flöte", "Quer"),
        ("zh", "固态电池", "电池", "固态"),
    ],
)
def test_a_names_head_is_where_its_language_puts_it(language, name, head, modifier):
    heads = list(heads_of(name, language))
    assert head in heads and modifier not in heads


def test_a_concept_is_known_under_any_of_its_names():
    labels = ["plant part", "portion of secretory tissue", "plant cell", "Mercury (metal)", "Root, Lateral"]
    concepts = [Concept(label, label) for label in labels]
    concepts.append(Concept("hair", "trichome", (Name("hair", "related"), Name("growth", "broad"))))
    known = KnownNames(Taxonomy(concepts, [(labels[0], concept.id) for concept in concepts[1:]]))
    names = ["secretory tissues", "cell", "mercury", "lateral roots", "hairs", "growth", "tissue"]
    assert [known.concept(name, "en") for name in names] == [*labels[1:], "hair", None, None]


_WORDS = "A a (AB) ( ) B b . \n 猫 é - l' 2"


@given(st.lists(st.sampled_from(_WORDS.split(" ")), max_size=30).map(" ".join))
def test_any_stretch_of_any_text_makes_a_term_with_a_quote_that_the_text_has(text):
    passage = Passage(text)
    found = [(*place, 0.9) for place in words_of(passage)]
    for term in Glossary([("d", text, notes_on(passage, found))]).terms.values():
        assert term.name and all(quote in text for quote, _ in term.quotes)


def test_links_are_matched_one_to_one_by_half_of_their_words():
    gold = [("sea trout", "hyponym-of", "fishes")]
    assert matched(gold, [("trout", "is-a", "fish"), ("sea trout", "is-a", "fish")]) == 1
    assert matched(gold, [("brown trout", "is-a", "fish"), ("fish", "is-a", "sea trout")]) == 0


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("We found that the hydraulic pump was replaced within a few years.", "hydraulic pump"),
        ("Nous avons remplacé la pompe hydraulique pendant la semaine.", "pompe hydraulique"),
        ("我们昨天更换了变速箱。", "变速箱"),
    ],
)
def test_the_tagger_finds_a_term_in_any_language(text, term):
    start, end, _ = max(tagged_terms(Passage(text)), key=lambda found: found[2])
    assert text[start:end] == term


@pytest.mark.real
def test_an_ordinary_abstract_adds_to_the_plant_ontology(shared_data):
    text = (
        "Under phosphorus deficiency, many Cyperaceae form dauciform roots, short swollen lateral roots "
        "densely covered with long root hairs. This secretory tissue stores starch. "
        "Dauciform roots (DRs) exuded citrate."
    )
    ontology = formats.read(shared_data / "real" / "po.obo").taxonomy
    kept = {
        id
        for name in ("lateral root", "portion of secretory tissue")
        for id in ontology.path(ontology.resolve(name))
    }
    result = extract(text, into=ontology.without({concept.id for concept in ontology} - kept))
    assert [triple.edge for triple in result.triples] == [("dauciform root", "is-a", "lateral root")]
    assert [(p.label, p.parent) for p in result.passed] == [("dauciform root", "lateral root")]
    assert {term["name"]: term["concept_id"] for term in result.terms}["secretory tissue"] == "PO:0005656"


@pytest.mark.real
def test_the_eval_scores_links_and_terms(tmp_path):
    lines = [
        {"id": 1, "text": "A trout is a kind of fish.", "triples": [["sea trout", "hyponym-of", "fish"]]},
        {
            "id": 2,
            "text": "We replaced the hydraulic pump.",
            "domain": "x",
            "terms": ["Hydraulic pump", "we"],
        },
    ]
    (file := tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, lines)))
    links, terms, *_ = prose(file, read="none").scores
    assert (links.f1, terms.precision, terms.recall) == (1, 1, 0.5)
    file.write_text('{"id": 1, "text": "No gold."}')
    with pytest.raises(InputError, match="gold"):
        prose(file)


@pytest.mark.parametrize(
    ("text", "spelling", "name"),
    [
        ("We run Kubernetes here.", "Kubernetes", "Kubernetes"),
        ("Docker and Kubernetes are tools.", "Kubernetes", "Kubernetes"),
        ("Theremins are eerie.", "Theremins", "theremin"),
        ("Flavonoids reduce swelling.", "Flavonoids", "flavonoid"),
        ("She plays theremins.", "theremins", "theremin"),
    ],
)
def test_a_name_that_ends_in_s_is_no_plural(text, spelling, name):
    found = [(start := text.index(spelling), start + len(spelling), 0.9)]
    [term] = Glossary([("d", text, notes_on(Passage(text), found))]).terms.values()
    assert term.name == name


def test_a_document_is_in_the_language_of_most_of_its_passages():
    notes = ({"language": code, "mentions": [], "abbreviations": {}} for code in ("fr", "fr", "en"))
    assert Glossary(("d", "", own) for own in notes).languages == {"d": "fr"}
