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
        ("COVID-19", "Covid 19"),
        ("1–2 years", "1 - 2 Years"),
        ("1½ inch", "1 1/2 inch"),
        ("−20 °C", "-20°C"),
        ("1990's Music", "1990’s music"),
    ],
)
def test_variants_of_a_name_share_a_key(one, other):
    assert name_key(one) == name_key(other)


DIFFERENT = [
    *[("C", "C++"), ("C++", "C#"), ("1.5 V", "15 V"), ("Cars", "Care"), ("1/2 inch", "12 inch")],
    *[("1-2 years", "12 years"), ("-20 °C", "20 °C"), ("Blood type A-", "Blood type A"), ("A-", "A+")],
    *[("1 1/2 inch", "11/2 inch"), ("1½ inch", "11/2 inch"), ("1:2 scale", "1/2 scale"), ("10²", "102")],
    *[("Under $10", "Under €10"), ("5% off", "5 off"), ("6' ladders", '6" ladders'), (".5 mm", "5 mm")],
    *[("Rh- blood", "Rh blood"), ("Grade A*", "Grade A"), ("★★ hotels", "★★★ hotels"), ("≤ 5 kg", "≥ 5 kg")],
]


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_names_do_not(one, other):
    assert name_key(one) != name_key(other)
    assert exact_key(one) != exact_key(other)


@pytest.mark.parametrize("label", ["-20 °C", "Blood type A-", "1 - 2 years", "1/2 inch"])
def test_cleaning_keeps_the_marks_of_a_name(label):
    assert clean_label(label, ["3 - 5 years"]) == clean_label(f"- {label}", ["3 - 5 years"]) == label
    assert flaw(label, ["20 °C"]) == ""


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


@pytest.mark.parametrize(
    ("language", "existing", "raw", "styled"),
    [
        ("de", ["Smarte Uhren", "Mobile Geräte"], "Zubehör Für Android", "Zubehör für Android"),
        ("de", ["Smarte Uhren", "Mobile Geräte"], "taschen für große Laptops", "Taschen für große Laptops"),
        ("de-CH", ["Farben zum lackieren"], "Futter für Hunde", "Futter für Hunde"),
        ("es", ["Ropa Interior", "Zapatos Deportivos"], "leche sin lactosa", "Leche sin Lactosa"),
        ("es", ["Ropa interior", "Zapatos deportivos"], "Leche Sin Lactosa", "Leche sin lactosa"),
        ("fr", ["Plats Principaux"], "soupe à l'oignon", "Soupe à l'Oignon"),
        ("en", ["Sports Cars"], "camper van", "Camper Van"),
    ],
)
def test_a_label_keeps_its_languages_capitals(language, existing, raw, styled):
    style = Style(existing, language)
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
