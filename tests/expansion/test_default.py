"""The default's own parts: the ranking of a continued list, and what it chooses by language and hardware."""

from collections import defaultdict
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import taxograft
from taxograft.engine import defaults
from taxograft.engine.resources import Resources
from taxograft.example import GROCERY
from taxograft.formats import from_inline
from taxograft.models.protocol import ListItem, Usage
from taxograft.models.rescaling import rescaled
from taxograft.prompts.context import Context
from taxograft.prompts.families import MEMBER_END, family_text
from taxograft.settings import DEFAULT_MODEL, MULTILINGUAL_MODEL, ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.validators.pools import POOL_SIGNALS, pool_signals
from taxograft.validators.protocol import Candidate
from taxograft.validators.weights import probabilities, shipped
from tests.scripted import WordEmbedder, proposing

SHOP = from_inline({"Shop": {"Fruit": ["Apples", "Bananas"], "Dairy": ["Milk"]}})


class Lister:
    """Continues each list with the names given for its concept."""

    name, window, reply_limit, notice = "lister", 4096, 256, ""

    def __init__(self, lists):
        self.lists, self.usage = lists, Usage()

    def count_tokens(self, text):
        return len(text) // 3

    def continue_lists(self, prompts, **_):
        return [[ListItem(*item) for item in self.lists.get(p.known[0], {}).items()] for p in prompts]

    def score(self, pairs, adapter=""):
        return [-1.0 if "".join(pair).endswith("no citrus\nOranges: forbidden") else -3.0 for pair in pairs]

    def chat(self, prompts, **_):
        pytest.fail("it was asked in a chat")


@pytest.mark.real
@pytest.mark.parametrize(("guidance", "passed"), [("", ["Pears", "Oranges"]), ("no citrus", ["Pears"])])
def test_a_likely_new_name_passes_unless_it_is_empty_or_forbidden(guidance, passed):
    empty = {"Sweet Bananas": -1.5, "Green Bananas": -2.0, "Ripe Bananas": -2.5}
    model = Lister({"Fruit": {"Pears": -1.0, "Oranges": -1.5, "Gravel": -4.9}, "Bananas": empty})
    result = taxograft.expand(SHOP, model=model, guidance=guidance)
    assert [proposal.label for proposal in result.passed] == passed
    assert ("against the guidance" in [proposal.reason for proposal in result.proposals]) == bool(guidance)


@pytest.mark.parametrize(
    ("name", "adapter", "ending"),
    [
        (DEFAULT_MODEL, "smollm2-families-1", "Shop: Fruit; Dairy;\nDairy: Milk;"),
        (MULTILINGUAL_MODEL, "granite-families-1", "\nDairy: Milk;"),
        ("hf:another", "", "\nDairy:\n- Milk\n-"),
    ],
)
def test_a_model_is_asked_and_weighed_as_its_adapter_was_trained(name, adapter, ending):
    class Noting(Lister):
        def continue_lists(self, prompts, **_):
            asked.extend(prompts)
            return super().continue_lists(prompts)

    asked, model = [], Noting({"Dairy": {"Yogurt": -2.0}})
    model.name = name
    [yogurt] = taxograft.expand(SHOP, model=model, embedder=WordEmbedder(), only=["Dairy"], depth=1).proposals
    assert asked[0].adapter == adapter and asked[0].text.endswith(ending)
    signals = defaultdict(float, yogurt.signals)
    [expected] = probabilities(shipped()["ranker"]["adapted" if adapter else "listed"], [signals])
    assert yogurt.score == pytest.approx(expected, abs=0.01)


@given(st.lists(st.text("ab ;,", min_size=1), max_size=30), st.text("ab", min_size=1))
def test_a_family_is_one_open_line_whatever_its_labels_hold(children, label):
    line = family_text(Context([label], children))
    assert line.startswith(f"{label}:") and line.endswith(MEMBER_END if children else ":")
    assert line.count(MEMBER_END) == min(len(children), 14)


@given(st.dictionaries(st.sampled_from(["Pears", "Milk", "Dried Fruit", "Figs"]), st.floats(-9, -1.5)))
def test_a_pool_counts_only_new_names(chances):
    pools = pool_signals(SHOP, SHOP.resolve("Fruit"), [ListItem(*item) for item in chances.items()])
    assert pools.keys() == chances.keys()
    for signals in pools.values():
        assert tuple(signals) == POOL_SIGNALS
        assert exp(signals["pool_new"]) < sum(exp(x) for name, x in chances.items() if name != "Milk") + 0.01
        assert (signals["pool_derived"] > 0) == (chances.get("Dried Fruit", -9) > -5)


@pytest.mark.parametrize(
    ("language", "given", "model"),
    [
        ("en-GB", {}, DEFAULT_MODEL),
        ("de", {"model": None}, MULTILINGUAL_MODEL),
        ("de", {"model": DEFAULT_MODEL}, DEFAULT_MODEL),
    ],
)
def test_the_model_suits_the_language_unless_one_is_named(language, given, model):
    told = []
    assert (
        defaults.suited(ExpandSettings.parse(given), Taxonomy(language=language), told.append).model == model
    )
    assert any("German" in text and "download" in text for text in told) == (model == MULTILINGUAL_MODEL)


@pytest.mark.parametrize(("given", "size"), [({}, 256), ({"wave_size": 16}, 16), ({"model": "ollama:x"}, 16)])
def test_waves_are_wider_on_a_gpu(monkeypatch, given, size):
    monkeypatch.setattr(defaults, "best_device", lambda: "cuda")
    assert defaults.suited(ExpandSettings.parse(given), Taxonomy()).wave_size == size


def test_a_direction_that_all_texts_share_is_taken_out():
    class Crowded(WordEmbedder):
        def embed(self, texts):
            vectors = super().embed(texts) + 0.15
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    texts, plain = ["tax law", "mangoes", "dried mangoes"], WordEmbedder()
    before, after = Crowded().embed(texts), rescaled(Crowded()).embed(texts)
    assert after[0] @ after[1] < 0.3 < 0.6 < after[1] @ after[2]
    assert before[0] @ before[1] > 0.7
    assert rescaled(plain) is plain


@pytest.mark.real
def test_the_ranker_works_with_an_e5_embedder():
    settings = ExpandSettings.parse({"embedder": "intfloat/e5-small-v2"})
    taxonomy = taxograft.load(GROCERY)
    ranker = Resources(proposing({})).validation(taxonomy, settings).validator
    candidates = [Candidate(taxonomy.resolve("Fruit"), label) for label in ("Mangoes", "Tax Law")]
    mangoes, law = ranker.assess(taxonomy, candidates)
    assert mangoes.score > 0.4 > 0.25 > law.score


@pytest.mark.real
def test_the_real_default_fills_the_examples_obvious_gaps():
    """A floor with some slack, since eight-bit results differ a little between processors."""
    passed = taxograft.expand(GROCERY, depth=1).passed
    obvious = {"Pears", "Grapes", "Raspberries", "Oranges", "Lemons", "Yogurt", "Butter", "Mozzarella"}
    obvious |= {"Cakes", "Pastries", "Water", "Juices", "Black Tea", "Espresso", "Snacks", "Meat"}
    assert len(obvious & {proposal.label for proposal in passed}) >= 13
    assert sum(len(proposal.path) <= 2 for proposal in passed) >= 10
    too_fine = {"Bananas", "Strawberries", "Blueberries", "Cheddar", "Brie", "Milk"}
    assert sum(proposal.parent in too_fine for proposal in passed) <= 3
