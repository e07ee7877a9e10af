"""The batched paths against one plain forward pass of the smallest real model."""

import copy

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from taxograft.models.adapters import ADAPTERS, adapter_for
from taxograft.models.cached import cached
from taxograft.models.local.chat_model import config_of
from taxograft.models.local.model import LocalModel
from taxograft.models.protocol import ChatPrompt, ListPrompt
from taxograft.settings import DEFAULT_MODEL, MULTILINGUAL_MODEL
from tests.scripted import SMALLEST_MODEL

pytestmark = pytest.mark.real

SOURCE = SMALLEST_MODEL.removeprefix("hf:")
FRUIT = "Groceries\n\nFruit:\n- Apples\n- Bananas\n-"
DRINKS = "Groceries\n\nDrinks:\n- Tea\n-"


@pytest.fixture(scope="module")
def plain():
    return AutoModelForCausalLM.from_pretrained(SOURCE, dtype=torch.float32), AutoTokenizer.from_pretrained(
        SOURCE
    )


@pytest.fixture(scope="module")
def model(plain):
    model = LocalModel(SOURCE)
    model._network = plain[0]
    return model


def plain_logprob(plain, text, continuation):
    network, tokenizer = plain
    tokens, start = tokenizer(text + continuation).input_ids, len(tokenizer(text).input_ids)
    with torch.inference_mode():
        logprobs = network(torch.tensor([tokens])).logits[0].log_softmax(-1)
    return sum(float(logprobs[at - 1, tokens[at]]) for at in range(start, len(tokens)))


def test_scores_equal_plain_ones_and_a_shared_beginning_is_read_once(model, plain):
    pairs = [(FRUIT, " Oranges\n"), (FRUIT, " Orange Juice\n"), (DRINKS, " Coffee\n"), (FRUIT, " Hammers\n")]
    expected = [plain_logprob(plain, *pair) for pair in pairs]
    before = model.usage.input_tokens
    assert model.score(pairs) == pytest.approx(expected, abs=0.01)
    assert model.usage.input_tokens - before < sum(model.count_tokens(a + b) for a, b in pairs) / 2
    assert model.score(pairs[:2]) == pytest.approx(expected[:2], abs=0.01)


def test_beams_find_whole_new_items_with_their_true_probability(model, plain):
    prompts = [ListPrompt(FRUIT, ("Apples", "Bananas")), ListPrompt(DRINKS, ("Tea",))]
    fruit, drinks = model.continue_lists(prompts, width=6, max_tokens=6)
    assert "Oranges" in [item.text for item in fruit]
    assert not {"Apples", "Apple", "Bananas"} & {item.text for item in fruit}
    assert drinks[0].logprob == pytest.approx(plain_logprob(plain, DRINKS, f" {drinks[0].text}\n"), abs=0.01)


def test_an_adapter_counts_as_if_merged_and_only_where_it_is_asked_for(model, plain, monkeypatch, tmp_path):
    layer, random = "model.layers.3.self_attn.v_proj", torch.Generator().manual_seed(0)
    merged = copy.deepcopy(plain[0])
    weight = merged.get_submodule(layer).weight
    down, up = (
        torch.randn(shape, generator=random) / 2 for shape in ((weight.shape[1], 2), (2, len(weight)))
    )
    weight.data += (down @ up).T
    save_file({f"{layer}.down": down, f"{layer}.up": up}, tmp_path / "own.safetensors")
    monkeypatch.setattr("taxograft.models.local.model.ADAPTERS", tmp_path)
    line, remembering = "Shop: Food; Toys;\nFruit: Apples;", cached(model)
    prompts = [ListPrompt(line, (), -9.0, ";", adapter) for adapter in ("", "own", "")]
    lists = model.continue_lists(prompts, width=3, max_tokens=4)
    for prompt, [best, *_], network in zip(prompts, lists, (plain[0], merged, plain[0]), strict=True):
        expected = plain_logprob((network, plain[1]), line, f" {best.text};")
        assert best.logprob == pytest.approx(expected, abs=0.01)
        assert remembering.score([(line, f" {best.text};")], prompt.adapter) == pytest.approx(
            [expected], abs=0.01
        )
    assert abs(lists[0][0].logprob - lists[1][0].logprob) > 0.05


@pytest.mark.parametrize("spec", [DEFAULT_MODEL, MULTILINGUAL_MODEL])
def test_a_shipped_adapter_fits_its_model(spec):
    with torch.device("meta"):
        network = AutoModelForCausalLM.from_config(config_of(spec.removeprefix("hf:")))
    tensors = load_file(ADAPTERS / f"{adapter_for(spec)}.safetensors")
    layers = {name.rpartition(".")[0] for name in tensors}
    assert len(layers) >= 70
    for name in layers:
        shape = tensors[f"{name}.up"].shape[1], len(tensors[f"{name}.down"])
        assert network.get_submodule(name).weight.shape == shape


def test_a_batch_answers_as_transformers_does_one_at_a_time(model, plain):
    network, tokenizer = plain
    prompts = [
        ChatPrompt(text, "Be brief.") for text in ("Say hi.", "List ten large cities of Europe for me.")
    ]
    for prompt, reply in zip(prompts, model.chat(prompts, max_tokens=12), strict=True):
        inputs = tokenizer.apply_chat_template(
            prompt.messages(), add_generation_prompt=True, return_tensors="pt"
        )
        tokens = network.generate(**inputs, max_new_tokens=12, do_sample=False)[
            0, inputs.input_ids.shape[1] :
        ]
        assert reply.text == tokenizer.decode(tokens, skip_special_tokens=True).strip()
        assert reply.complete == (tokens[-1] == tokenizer.eos_token_id)


def test_a_prompt_past_the_window_fails_alone(model):
    long, short = model.chat([ChatPrompt("word " * 9000), ChatPrompt("Say hi.")], max_tokens=4)
    assert "window" in long.error
    assert short.text
