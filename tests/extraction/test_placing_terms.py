"""Where an in-process model puts a term of which the documents say nothing plain."""

import pytest

from taxograft.models.protocol import Usage
from taxograft.settings import DEFAULT_MODEL
from tests.extraction.test_terms import extract

SHOP = {"Music Shop": {"Guitars": ["Bass Guitars"], "Flutes": ["Bass Flutes"], "Drums": ["Bass Drums"]}}


class Knowing:
    """Finds just these sentences and family lines likely."""

    name, window, reply_limit, notice, usage = DEFAULT_MODEL, 4096, 2048, "", Usage()
    chat = continue_lists = len

    def __init__(self, *endings):
        self.endings = endings

    def count_tokens(self, text):
        return len(text.split())

    def score(self, pairs, adapter=""):
        assert all(more.endswith(";" if adapter else ".") for _, more in pairs)
        return [-1.0 if "".join(pair).endswith(self.endings) else -30.0 for pair in pairs]


def outcomes(text, model, **options):
    result = extract(text, into=SHOP, model=model, **options)
    return {p.label: (p.parent, p.level, p.reason.partition(":")[0]) for p in result.proposals}


def test_a_parent_is_asked_about_as_prose_names_it_and_a_member_as_its_family_does(marked_terms):
    marked_terms += ["steel guitar", "guitar lesson"]
    model = Knowing("steel guitar is a kind of guitar.", "Guitars: Bass Guitars; Steel Guitars;")
    found = outcomes("The guitar lesson was on steel guitars.", model)
    assert found["Steel Guitars"] == ("Guitars", 1, "")
    assert found["Guitar Lesson"][2] == "unsure"


@pytest.mark.parametrize(("threshold", "reason"), [(None, "unsure"), (0.01, ""), (0.99, "low score")])
def test_a_true_but_passing_phrase_is_unsure_even_under_its_head(marked_terms, threshold, reason):
    marked_terms += ["borrowed flute"]
    model = Knowing("borrowed flute is a kind of flute.")
    found = outcomes("She lost the borrowed flutes.", model, threshold=threshold)
    assert found == {"Borrowed Flutes": ("Flutes", 1, reason)}


def test_a_term_may_go_under_a_head_that_is_new_itself(marked_terms):
    marked_terms += ["steel guitar", "pedal steel guitar"]
    model = Knowing(
        "\nsteel guitar is a kind of guitar.",
        "Guitars: Bass Guitars; Steel Guitars;",
        "pedal steel guitar is a kind of steel guitar.",
        "Steel Guitars: Pedal Steel Guitars;",
    )
    assert outcomes("Few steel guitars are as loud as pedal steel guitars.", model) == {
        "Steel Guitars": ("Guitars", 1, ""),
        "Pedal Steel Guitars": ("Steel Guitars", 2, ""),
    }
