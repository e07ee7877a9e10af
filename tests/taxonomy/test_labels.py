import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.cleaning import clean_label, flaw, list_lines
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.taxonomy.language import guess_language
from taxograft.taxonomy.style import Style


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dog Beds", "dog  bed"),
        ("MedicalClinic", "medical clinics"),
        ("Berries", "berry"),
        ("Cookies", "cookie"),
        ("Boxes", "box"),
        ("Glasses", "glass"),
        ("Houses", "house"),
        ("Buses", "bus"),
        ("Shoes", "shoe"),
        ("Tomatoes", "tomato"),
        ("Knives", "knife"),
        ("Pies", "pie"),
        ("TVs", "TV"),
        ("Kiwis", "kiwi"),
        ("Pots & Pans", "pots and pans"),
        ("sea-bed", "seabed"),
    ],
)
def test_variants_of_a_name_share_a_key(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(("one", "other"), [("C", "C++"), ("C++", "C#"), ("1.5 V", "15 V"), ("Cars", "Care")])
def test_different_names_do_not(one, other):
    assert name_key(one) != name_key(other)


def test_the_exact_key_keeps_plurals_apart():
    assert exact_key("Dog-Beds") == exact_key("dog beds") != exact_key("dog bed")


@pytest.mark.parametrize(
    ("reply", "labels"),
    [
        ("Sure! Here are two:\n\n1. **Beagle** - a hound\n2) Pug (small)\n\nEnjoy these.", ["Beagle", "Pug"]),
        ("* `Beagle`: a hound\n* Animals > Dogs > Pug.", ["Beagle", "Pug"]),
        ("New children: Beagle, Pug, and Boxer.", ["Beagle", "Pug", "Boxer"]),
        ('```json\n[\n"Beagle",\n"Pug"\n]\n```', ["Beagle", "Pug"]),
        ("3D Printers\n4K TVs\nSt. Bernard", ["3D Printers", "4K TVs", "St. Bernard"]),
        ("None.", []),
    ],
)
def test_a_reply_becomes_labels(reply, labels):
    assert [clean_label(line, ["Poodle"]) for line in list_lines(reply, ["Poodle"], complete=True)] == labels


def test_the_label_that_the_token_limit_cut_is_dropped():
    assert list_lines("Beagle\nGolden Retr", [], complete=False) == ["Beagle"]


def test_punctuation_that_the_siblings_use_stays():
    siblings = ["Horses; live, pure-bred", "Rice (milled)"]
    assert list_lines("Asses; live, other", siblings, complete=True) == ["Asses; live, other"]
    assert clean_label("Oats (rolled)", siblings) == "Oats (rolled)"


@pytest.mark.parametrize(
    "label", ["", "...", "Bowls &", "protection of", "etc", "Other", "=SUM(A1)", "a " * 12]
)
def test_malformed_labels_have_a_flaw(label):
    assert flaw(label, ["Poodle"])


@pytest.mark.parametrize(
    ("existing", "raw", "styled"),
    [
        (["MedicalClinic", "Dentist"], "animal hospital", "AnimalHospital"),
        (["Dog Beds", "Bowls & Dishes"], "leads and collars for dogs", "Leads & Collars for Dogs"),
        (["water pollution", "EU policy"], "Noise Pollution in the EU", "noise pollution in the EU"),
        (["Crop production", "Animal farming"], "Fish Farming", "Fish farming"),
        (["Phone Cases", "Smart Watches"], "iPhone stands", "iPhone Stands"),
        (["cell membrane", "cell wall"], "mRNA Cap", "mRNA cap"),
        (["dog_beds", "cat_toys"], "Bird Cages", "bird_cages"),
    ],
)
def test_a_label_takes_the_taxonomys_style(existing, raw, styled):
    style = Style(existing)
    assert style.apply(raw, style.case()) == styled


@given(st.text(max_size=60))
def test_any_text_cleans_to_one_trimmed_line(text):
    label = clean_label(text, [])
    assert label == " ".join(label.split())
    assert isinstance(flaw(label, []), str)


@pytest.mark.parametrize(
    ("labels", "language"),
    [
        ("Animals, Dogs, Cats", "en"),
        ("Pizza, Margherita, Napoletana, Fiorentina, Cheese Topping, Meat Topping", "en"),
        ("Alimentación, Frutas y verduras, Lácteos, Quesos curados, Bebidas sin alcohol, Panadería", "es"),
        ("métiers de la santé, infirmier, médecin généraliste, métiers du bâtiment, maçon", "fr"),
    ],
)
def test_the_language_is_guessed(labels, language):
    assert guess_language(Taxonomy(Concept(name, name) for name in labels.split(", "))) == language
