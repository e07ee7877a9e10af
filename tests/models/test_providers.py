"""Each provider's real client against a stand-in."""

import os
import sys
from importlib.util import find_spec

import pytest
from pydantic import BaseModel, create_model

from taxograft.errors import InputError, ModelError
from taxograft.models.loading import identity_of, language_model
from taxograft.models.protocol import ChatPrompt, Reply, Usage
from taxograft.models.served.replies import REFUSED
from taxograft.models.served.retries import ATTEMPTS
from tests.expansion.servers import missing
from tests.models.stand_in import ANSWER_TOKENS, INPUT_TOKENS, KEY, StandIn

CLAUDE, GPT, GEMINI = "anthropic:claude-opus-5", "openai:gpt-5", "google_genai:gemini-3.5-flash"
BEDROCK, AZURE = "bedrock:us.anthropic.claude-sonnet-5", "azure_openai:our-deployment"
VLLM, OLLAMA = "openai:Qwen/Qwen3-8B", "ollama:qwen3"
GPT_BY_RESPONSES = "openai:gpt-5.5-pro"
HOSTED = [CLAUDE, GPT, GEMINI, BEDROCK, AZURE, GPT_BY_RESPONSES]
PACKAGES = dict(zip(HOSTED, ["anthropic", "openai", "google_genai", "aws", "openai", "openai"], strict=True))

hosted = pytest.mark.parametrize("spec", HOSTED)
every_server = pytest.mark.parametrize("spec", [*HOSTED, VLLM, OLLAMA])
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Child(BaseModel):
    label: str


class Children(BaseModel):
    children: list[Child]


@pytest.fixture(autouse=True)
def extras(stand_in):
    for package in PACKAGES.values():
        find_spec(f"langchain_{package}") or missing(f"langchain_{package}")


def ask(model, schema=None, topic="Dogs", **options):
    prompt = ChatPrompt(topic, "Name kinds.", (("Cats", "Manx"),), schema)
    return model.chat([prompt], max_tokens=20, **options)[0]


def vllm_listing(**facts):
    return {"data": [{"id": "Qwen/Qwen3-8B", "owned_by": "vllm", "root": "/weights", **facts}]}


def in_ollama(stand_in, name, family="llama", entry=None, shown=None, **sizes):
    stand_in.listing = {"models": [{"name": name, "digest": "one", **(entry or {})}]}
    facts = {f"{family}.{key}": value for key, value in ({"context_length": 131_072} | sizes).items()}
    stand_in.shown = {"model_info": {"general.architecture": family} | facts, **(shown or {})}
    return language_model(f"ollama:{name}")


@every_server
def test_a_model_has_room_to_think_and_its_thinking_is_counted(stand_in, spec):
    model = language_model(spec)
    stand_in.thinking = 900
    assert ask(model) == Reply("Pugs")
    before = Usage(**vars(model.usage))
    assert ask(model, topic="Hounds") == Reply("Pugs")
    spent = [now - vars(before)[name] for name, now in vars(model.usage).items()]
    assert spent == [1, INPUT_TOKENS, 900 + ANSWER_TOKENS]
    assert model.usage.calls == len(stand_in.received)
    assert len(stand_in.asked) == (2 if spec in HOSTED else 3)


@every_server
@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ('{"children": [{"label": "Pugs"}]}', "stop"),
        ('{"children": [{"label": "Pu', "length"),
        ("No", "stop"),
    ],
)
def test_a_schema_is_sent_and_the_reply_comes_as_it_was_given(stand_in, spec, text, ending):
    stand_in.text, stand_in.ending = text, ending
    model = language_model(spec)
    assert ask(model, Children) == Reply(text, complete=ending == "stop")
    assert [("label" in received.schema) for received in stand_in.asked] == [True]
    assert model.usage.output_tokens == ANSWER_TOKENS * len(stand_in.received)


@every_server
def test_a_server_that_rejects_a_schema_is_asked_in_plain_text_from_then_on(stand_in, spec):
    stand_in.status_for = lambda received: 400 if received.schema else 200
    model = language_model(spec)
    assert [ask(model, Children, topic) for topic in "AB"] == [Reply("Pugs")] * 2
    assert [bool(received.schema) for received in stand_in.asked] == [True, False, False]


def test_one_rejected_item_does_not_cost_the_others_their_schema(stand_in):
    stand_in.status_for = lambda received: 400 if "Odd one" in str(received.options) else 200
    model = language_model(VLLM)
    assert "Not taken" in ask(model, Children, "Odd one").error
    assert ask(model, Children) == Reply("Pugs")
    assert stand_in.asked[-1].schema


def test_the_cache_tells_schemas_of_one_name_apart(stand_in):
    for schema in (Child, Child, create_model("Child", name=(str, ...)), None):
        ask(language_model(OLLAMA), schema)
    assert len(stand_in.asked) == 3


@pytest.mark.parametrize("spec", [CLAUDE, GPT, "openai:gpt-5.5", "openai:o3", GEMINI, BEDROCK])
def test_no_temperature_or_seed_goes_to_a_model_known_to_refuse_them(stand_in, spec):
    ask(language_model(spec), temperature=0.7, seed=3)
    assert not any({"temperature", "seed"} & received.options.keys() for received in stand_in.received)
    assert spec == CLAUDE or "max_tokens" not in stand_in.asked[0].options


@pytest.mark.parametrize(("refused", "kept"), [("temperature", "seed"), ("seed", "temperature")])
def test_only_what_an_unknown_model_rejects_is_left_out(stand_in, refused, kept):
    stand_in.status_for = lambda received: 400 if refused in received.options else 200
    model = language_model(AZURE)
    prompts = [ChatPrompt(f"Item {number}", schema=Child) for number in range(12)]
    assert model.chat(prompts, max_tokens=20, temperature=0.7, seed=3) == [Reply("Pugs")] * 12
    assert kept in stand_in.asked[-1].options
    assert stand_in.asked[-1].schema
    assert len(stand_in.asked) <= 12 + 4


def test_a_model_with_a_low_reply_limit_gets_no_room_to_think(stand_in):
    stand_in.status_for = lambda received: 400 if received.limit > 4096 else 200
    assert ask(language_model(AZURE)) == Reply("Pugs")


@hosted
@pytest.mark.parametrize("ending", ["refusal", "filter"])
@pytest.mark.parametrize("schema", [None, Child])
def test_a_refusal_fails_its_item_and_is_neither_retried_nor_kept(stand_in, spec, ending, schema):
    stand_in.text, stand_in.ending = "Sorry", ending
    model = language_model(spec)
    assert ask(model, schema) == Reply(error=REFUSED)
    assert len(stand_in.asked) == 1
    stand_in.ending = "stop"
    assert ask(model, schema) == Reply("Sorry")


@hosted
def test_a_wrong_key_is_one_request_and_its_remedy(stand_in, spec, monkeypatch):
    for name in [name for name, value in os.environ.items() if value == KEY]:
        monkeypatch.setenv(name, "wrong")
    with pytest.raises(ModelError, match=r"was refused .*(_API_KEY|AWS credentials)"):
        language_model(spec)
    assert len(stand_in.received) == 1


@pytest.mark.parametrize("spec", [CLAUDE, GEMINI, AZURE, BEDROCK])
def test_no_key_at_all_names_the_remedy(stand_in, spec, monkeypatch):
    for name in [*(name for name, value in os.environ.items() if value == KEY), "AWS_SECRET_ACCESS_KEY"]:
        monkeypatch.delenv(name)
    with pytest.raises((InputError, ModelError), match=r"_API_KEY|AWS credentials"):
        language_model(spec)
    assert not stand_in.received


@every_server
def test_a_stopped_server_and_a_missing_model_name_their_remedies(stand_in, spec):
    stand_in.status_for = lambda _: 404
    with pytest.raises(ModelError, match="There is no model"):
        language_model(spec)
    stand_in.stop()
    with pytest.raises(ModelError, match="Cannot reach"):
        language_model(spec)


@every_server
@pytest.mark.parametrize("status", [429, 503])
def test_a_clients_own_retries_do_not_multiply_ours(stand_in, spec, status):
    stand_in.status_for = lambda received: 200 if received.is_probe else status
    assert ask(language_model(spec)).error
    assert len(stand_in.asked) == ATTEMPTS


@hosted
def test_a_proxy_never_sees_requests_to_a_gateway_on_this_machine(stand_in, spec, monkeypatch):
    proxy = StandIn()
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    ask(language_model(spec))
    proxy.stop()
    assert (len(stand_in.asked), proxy.received) == (1, [])


def test_a_programs_own_client_that_retries_is_not_retried(stand_in):
    from langchain_anthropic import ChatAnthropic

    stand_in.status_for = lambda received: 200 if received.is_probe else 503
    assert ask(language_model(ChatAnthropic(model="claude-opus-5", max_retries=1))).error
    assert len(stand_in.asked) == 2


def test_a_fault_that_spares_only_the_probe_stops_the_run_early_but_refusals_do_not(stand_in):
    model, prompts = language_model(GEMINI, concurrency=1), [ChatPrompt(f"Item {n}") for n in range(61)]
    stand_in.ending = "refusal"
    assert model.chat(prompts[:9], max_tokens=20) == [Reply(error=REFUSED)] * 9
    stand_in.received, stand_in.status_for = [], lambda received: 200 if received.is_probe else 400
    with pytest.raises(ModelError, match=r"8 requests in a row .*Not taken"):
        model.chat(prompts, max_tokens=20)
    assert len(stand_in.asked) <= 10


@hosted
def test_a_missing_package_is_one_line(spec, monkeypatch):
    from langchain.chat_models import base

    base._get_chat_model_creator.cache_clear()
    monkeypatch.setitem(sys.modules, f"langchain_{PACKAGES[spec]}", None)
    with pytest.raises(InputError, match=f"`pip install langchain-{PACKAGES[spec].replace('_', '-')}`"):
        language_model(spec)


@hosted
def test_a_hosted_models_identity_costs_no_request(stand_in, spec):
    assert identity_of(spec) == spec
    assert not stand_in.received


@pytest.mark.parametrize("spec", [CLAUDE, "openai:gpt-5.5", GEMINI, BEDROCK])
def test_a_profile_gives_the_limits(spec):
    model = language_model(spec)
    assert model.window > 900_000
    assert model.reply_limit in (65_536, 128_000)


def test_vllm_gives_its_window_is_asked_not_to_think_and_never_gets_too_much(stand_in):
    stand_in.listing, stand_in.thinking = vllm_listing(max_model_len=6000), 900
    model = language_model(VLLM)
    assert (model.window, ask(model)) == (6000, Reply("Pugs"))
    assert stand_in.asked[0].options["chat_template_kwargs"] == {"enable_thinking": False}
    assert [received.limit for received in stand_in.received] == [20, pytest.approx(5850, abs=20)]


@pytest.mark.parametrize(("layers", "window"), [(16, 32_768), (32, 16_384), (80, 8192)])
def test_ollamas_window_is_what_memory_bears(stand_in, layers, window):
    sizes = {"attention.head_count_kv": 8, "attention.key_length": 128, "block_count": layers}
    model = in_ollama(stand_in, "llama:8b", **sizes)
    ask(model), ask(model, Child)
    assert {model.window, *(received.options["num_ctx"] for received in stand_in.received)} == {window}


def test_the_user_sets_the_window_up_to_the_models_own(stand_in, monkeypatch):
    assert in_ollama(stand_in, "a:b", shown={"parameters": "top_k  7\nnum_ctx    20000"}).window == 20_000
    monkeypatch.setenv("TAXOGRAFT_WINDOW", "65536")
    assert in_ollama(stand_in, "a:b").window == 65_536
    assert in_ollama(stand_in, "a:b", context_length=40_000).window == 40_000
    monkeypatch.setenv("TAXOGRAFT_WINDOW", "64k")
    with pytest.raises(InputError, match="TAXOGRAFT_WINDOW"):
        language_model(OLLAMA)


@pytest.mark.parametrize(("family", "think"), [("gptoss", "low"), ("qwen3", False)])
def test_ollamas_thinking_models_think_little_and_have_room_for_it(stand_in, family, think):
    stand_in.thinking = 900
    model = in_ollama(stand_in, "a:b", family, shown={"capabilities": ["completion", "thinking"]})
    assert ask(model) == Reply("Pugs")
    assert [received.options["think"] for received in stand_in.received] == [think]
    assert model.window < stand_in.received[0].options["num_ctx"]


def test_a_cloud_model_in_ollama_carries_a_notice(stand_in):
    assert in_ollama(stand_in, "cloudy:8b").notice == ""
    assert "ollama.com" in in_ollama(stand_in, "gpt-oss:120b-cloud").notice
    assert "ollama.com" in in_ollama(stand_in, "a:b", entry={"remote_host": "https://ollama.com:443"}).notice
    assert not stand_in.received
    stand_in.status_for = lambda _: 401
    with pytest.raises(ModelError, match="ollama signin"):
        ask(in_ollama(stand_in, "glm:cloud"))


def test_ollamas_identity_follows_the_digest(stand_in):
    in_ollama(stand_in, "a:b")
    before = identity_of("ollama:a:b")
    in_ollama(stand_in, "a:b", entry={"digest": "two"})
    assert identity_of("ollama:a:b") != before
    stand_in.stop()
    with pytest.raises(ModelError, match="ollama serve"):
        identity_of("ollama:a:b")
