"""The batched paths against one plain forward pass of the smallest real model."""

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from taxograft.models.local.model import LocalModel
from taxograft.models.protocol import ChatPrompt, ListPrompt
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
