from pathlib import Path

import pytest

import taxograft

BODY = "Kitchen\nKitchen > Pans\nKitchen > Pots\nGarden > Hoses\n"
PATHS = {"Kitchen", "Kitchen > Pans", "Kitchen > Pots", "Garden", "Garden > Hoses"}


def paths(text, name="shop.txt"):
    Path(name).write_text(text)
    taxonomy = taxograft.load(name)
    return {" > ".join(taxonomy.path_labels(concept.id)) for concept in taxonomy}


@pytest.mark.parametrize(
    "title",
    ["Acme Stores 2026\n\n", "Acme\n====\n", "Product categories\n", "Acme\nSpring range\n\n", "Ours:\n"],
)
def test_a_title_is_no_concept(title):
    assert paths(title + BODY) == PATHS


def test_a_title_lacks_the_id_that_other_lines_have():
    lines = "".join(f"{n} - {line}\n" for n, line in enumerate(BODY.splitlines(), 1))
    assert paths("Acme\n" + lines) == PATHS


@pytest.mark.parametrize(
    "text", ["Gift Cards\n" + BODY, "Gift Cards\n\n" + BODY.replace("Garden", "\nGarden")]
)
def test_a_first_root_without_children_stays(text):
    assert paths(text) == PATHS | {"Gift Cards"}


def test_a_comment_does_not_make_a_title_of_the_root_above_it():
    assert paths("Gift Cards\n# indoors\n" + BODY) == PATHS | {"Gift Cards"}


def test_a_parent_retyped_in_other_capitals_is_the_same_parent():
    assert paths(BODY.replace("Kitchen > Pots", "KITCHEN > Pots")) == PATHS
    assert paths("Level 1,Level 2\nKitchen,Pans\nkitchen,Pots\nGarden,Hoses\n", "shop.csv") == PATHS


def test_names_that_are_both_listed_stay_apart():
    assert paths("Polish\nPolish > Verbs\npolish\npolish > Wax\n") >= {"Polish > Verbs", "polish > Wax"}
