"""Tiny random models of the kinds that differ from the default: in their layers, template or number type."""

import json
import os
import platform
import subprocess
import sys

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from taxograft.errors import ModelError
from taxograft.folders import cache_folder
from taxograft.models.local import int8
from taxograft.models.local.model import LocalModel, local_model
from taxograft.models.protocol import ChatPrompt, ScoringModel

WORDS = ["?", "a", "1", *"bcdefghijklmnop"]
TEMPLATE = "{% for m in messages %}{{ m.content }} {% endfor %}"
REFUSING = "{% if messages[0].role == 'system' %}{{ raise_exception('no system') }}{% endif %}" + TEMPLATE
SIZES = {"vocab_size": len(WORDS), "hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
SIZES |= {"num_attention_heads": 2, "num_key_value_heads": 2, "head_dim": 32, "initializer_range": 0.2}
LONG = " ".join(WORDS[1:] * 13)
PROMPTS = [ChatPrompt("b c d e f g h i j k", "a 1 a"), ChatPrompt("c", "a 1 a")]
on_x86 = pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="not an x86 processor")


def saved(folder, kind="llama", template=TEMPLATE, **options):
    words = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, chat_template=template)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SIZES, **options, eos_token_id=0, pad_token_id=0)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    for part in (tokenizer, network):
        part.save_pretrained(folder)
    return network, tokenizer


def plain_reply(network, tokenizer, prompt):
    tokens = torch.tensor([tokenizer(f"{prompt.system} {prompt.user}").input_ids])
    reply = network.generate(tokens, max_new_tokens=6, do_sample=False)[0, tokens.shape[1] :]
    return tokenizer.decode(reply[reply != 0])


@pytest.fixture(autouse=True)
def in_full_precision(monkeypatch):
    monkeypatch.setattr("taxograft.models.local.network.has_fast_bfloat16", lambda _: False)
    monkeypatch.setattr("taxograft.models.local.chat_model.best_device", lambda: "cpu")


@pytest.mark.parametrize(
    ("kind", "options"),
    [("mistral", {}), ("gemma3_text", {"layer_types": ["sliding_attention", "full_attention"]})],
)
def test_scores_and_replies_are_exact_past_a_sliding_window(tmp_path, kind, options):
    network, tokenizer = saved(tmp_path, kind, sliding_window=4, **options)
    model, tokens = LocalModel(str(tmp_path), quantize=False), tokenizer(LONG).input_ids
    with torch.inference_mode():
        logprobs = network(torch.tensor([tokens])).logits[0, -1].log_softmax(-1)
    assert model.score([(LONG, " b"), (LONG, " c")]) == pytest.approx(logprobs[3:5].tolist(), abs=1e-3)
    replies = [reply.text for reply in model.chat(PROMPTS, max_tokens=6)]
    assert replies == [plain_reply(network, tokenizer, prompt) for prompt in PROMPTS]


@pytest.mark.parametrize("template", [TEMPLATE, REFUSING])
def test_a_recurrent_model_is_asked_in_a_chat_with_or_without_a_system_role(tmp_path, template):
    network, tokenizer = saved(tmp_path, "lfm2", template, layer_types=["conv", "full_attention"])
    model = local_model(str(tmp_path))
    model._quantize = False
    assert not isinstance(model, ScoringModel)
    replies = [reply.text for reply in model.chat(PROMPTS, max_tokens=6)]
    assert replies == [plain_reply(network, tokenizer, prompt) for prompt in PROMPTS]


def test_a_quantised_model_is_refused_before_its_weights_are_read(tmp_path):
    config = {"model_type": "llama", "quantization_config": {"quant_method": "awq"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="quantised already"):
        local_model(str(tmp_path))


@on_x86
def test_a_second_start_rounds_only_the_layers_that_the_cache_has_lost(tmp_path, monkeypatch):
    saved(tmp_path)
    pairs = [("a b c", " d"), ("a b c", " e f")]
    first = LocalModel(str(tmp_path)).score(pairs)
    assert first == pytest.approx(LocalModel(str(tmp_path), quantize=False).score(pairs), abs=0.3)
    cut, flipped, *_ = sorted(cache_folder("weights").iterdir())
    cut.write_bytes(cut.read_bytes()[:-9])
    flipped.write_bytes(flipped.read_bytes()[:-9] + bytes(9))
    rounded, real = [], int8.rounded
    monkeypatch.setattr(int8, "rounded", lambda weight: rounded.append(1) or real(weight))
    assert LocalModel(str(tmp_path)).score(pairs) == first
    assert len(rounded) == 2


def relative_error(layer):
    """With an outlying input channel, and weights that are all at their largest once rotated."""
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(256, 64), torch.randn(2, 5, 256)
    inputs[..., 3] *= 100
    with torch.inference_mode():
        linear.weight[:, 0] = 3
        exact = linear(inputs)
        return float((layer(*int8.rounded(linear.weight), linear.bias)(inputs) - exact).norm() / exact.norm())


@pytest.mark.parametrize("layer", [pytest.param(int8.Int8Linear, marks=on_x86), int8.WidenedLinear])
def test_eight_bits_keep_the_product(layer):
    assert relative_error(layer) < 0.06


@on_x86
def test_eight_bits_do_not_overflow_with_avx2_alone():
    code = """
import torch
from taxograft.models.local.int8 import Int8Linear, rounded
one = torch.eye(64)[:1]
print(float(Int8Linear(*rounded(one.repeat(64, 1)))(one.repeat(64, 1)).mean()))
"""
    capped = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    assert float(subprocess.check_output([sys.executable, "-c", code], env=capped)) == pytest.approx(1, 0.01)
