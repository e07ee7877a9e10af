import socket
import sys
import threading
from pathlib import Path

import pytest
import tenacity.nap
from langchain_ollama import ChatOllama

import taxograft
from taxograft.errors import ModelError
from taxograft.models.loading import language_model
from taxograft.models.protocol import ChatPrompt, Reply
from taxograft.models.served import retries, servers
from taxograft.validators.choosing import Validation
from tests.faults.scenes import SEED, SHOP, names_under, recorded
from tests.faults.server import FaultyServer
from tests.scripted import proposing

both_protocols = pytest.mark.parametrize("model", ["ollama:tiny", "openai:tiny"])
DOGS = "\n".join(names_under("Dogs"))
PASSING = [429, 500, 503, "hang_up", "broken_body", "unfinished_stream", "error_in_stream", "web_page"]


@pytest.fixture(autouse=True)
def needs_extra(request):
    if "openai" in request.node.name:
        pytest.importorskip("langchain_openai", reason="the openai extra is not installed")


def ask(model, *concepts):
    prompts = [ChatPrompt(f"Concept: {concept}") for concept in concepts]
    return model.chat(prompts, max_tokens=50)


@both_protocols
def test_passing_faults_are_retried(server, model):
    cases = {f"Case {number}": fault for number, fault in enumerate([*PASSING, {"text": ""}])}
    server.faults = {case: [fault, fault] for case, fault in cases.items()}
    assert ask(language_model(model), *cases) == [Reply("\n".join(names_under(case))) for case in cases]
    assert sorted(server.asked) == sorted([*cases] * 3)


@both_protocols
def test_a_silent_server_times_out_and_is_asked_again(server, model, monkeypatch):
    monkeypatch.setenv("TAXOGRAFT_TIMEOUT", "1")
    server.faults["Dogs"] = ["silence"]
    assert ask(language_model(model), "Dogs") == [Reply(DOGS)]


def test_each_wait_is_longer_than_the_last(server, monkeypatch):
    waits = []
    monkeypatch.setattr(tenacity.nap.time, "sleep", waits.append)
    server.faults["Dogs"] = [503] * (retries.ATTEMPTS - 1)
    ask(language_model("ollama:tiny"), "Dogs")
    assert len(waits) == retries.ATTEMPTS - 1
    assert waits == sorted(waits)
    assert waits[-1] > 4 * waits[0]


def test_an_openai_server_is_left_alone_for_as_long_as_it_asks(server, monkeypatch):
    waits = []
    monkeypatch.setattr(tenacity.nap.time, "sleep", waits.append)
    server.faults["Dogs"] = ["slow_down"]
    assert ask(language_model("openai:tiny"), "Dogs") == [Reply(DOGS)]
    assert waits == [7]


def test_a_server_that_hangs_is_found_out_before_any_work(server, monkeypatch):
    monkeypatch.setattr(servers, "LISTING_SECONDS", 0.05)
    server.always = "silence"
    with pytest.raises(ModelError, match="timed out"):
        language_model("ollama:tiny")


@both_protocols
@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ({"text": "<think>Hm, Cats?</think>\nPugs"}, Reply("Pugs")),
        ({"text": "[THINK]Hm, Cats?[/THINK]Pugs"}, Reply("Pugs")),
        ({"text": "Hm, Cats?</think>Pugs"}, Reply("Pugs")),
        ({"text": "Pugs\nBea", "ending": "length"}, Reply("Pugs\nBea", complete=False)),
        (
            {"text": "<think>Hm, Ca", "ending": "length"},
            Reply(complete=False, error="the model thought until its tokens ran out"),
        ),
    ],
)
def test_odd_replies(server, model, answer, reply):
    server.faults["Dogs"] = [answer] * 2
    assert ask(language_model(model), "Dogs") == [reply]


def test_half_a_surrogate_pair_is_replaced():
    assert ask(language_model(proposing({"Dogs": ["Pugs \ud83d"]})), "Dogs") == [Reply("Pugs \ufffd")]


@pytest.mark.parametrize(
    "fault",
    [
        400,
        500,
        "unfinished_stream",
        {"text": ""},
        {"text": "%%% ### !!!"},
        {"text": '{"status": "what?"}'},
        {"text": "As a language model I am afraid that this is not something to be answered today"},
        {"text": "Cut off in the first na", "ending": "length"},
    ],
)
def test_one_bad_item_fails_alone_and_the_next_run_mends_it(server, expand, fault):
    server.faults["Dogs"] = [fault] * 20
    first = expand()
    assert first.code == 1
    assert "Failed: 1." in first.err
    assert "Dogs: " in first.err
    assert names_under("Cats")[0] in Path("shop.expanded.txt").read_text()

    server.faults, server.asked = {}, []
    assert expand().code == 0
    assert server.asked == ["Dogs"]
    assert names_under("Dogs")[0] in Path("shop.expanded.txt").read_text()


def test_garbage_is_not_served_to_a_new_run_either(server, expand):
    server.faults["Dogs"] = [{"text": "%%%"}]
    assert expand().code == 1
    server.asked = []
    assert expand("--workspace", "other").code == 0
    assert server.asked == ["Dogs"]


def test_having_nothing_to_add_is_no_failure(server, expand):
    server.faults["Dogs"] = [{"text": "None"}]
    outcome = expand()
    assert outcome.code == 0
    assert "1 nothing passed" in outcome.out


def test_a_concept_fails_only_if_every_verdict_is_unreadable(server, expand):
    judging = ("--validator", "judge", "--only", "Dogs", "--only", "Cats")
    dogs, cats = names_under("Dogs"), names_under("Cats")
    server.faults = {name: [{"text": "Sure!"}] * 2 for name in [*dogs, cats[0]]}
    first = expand(*judging)
    assert (first.code, first.last_line) == (1, "  Dogs: unreadable verdict: Sure!")

    server.faults, server.asked = {}, []
    assert expand(*judging).code == 0
    assert set(dogs[:2]) <= set(server.asked) <= set(dogs)
    assert set(dogs[:2]) <= {proposal.label for proposal in recorded()[0] if proposal.passed}


def test_an_exception_in_a_chat_model_fails_one_item():
    model = proposing(lambda label: names_under(label) if label != "Dogs" else 1 / 0)
    result = taxograft.expand(SHOP, model=model, validator="none", depth=1, language="en")
    assert [(f["concept"], f["error"]) for f in result.failures] == [("Dogs", "division by zero")]
    assert len(result.stops) == len(SEED) - 1


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--model", "ollama:absent"], "`ollama pull absent`"),
        (["--validator", "judge", "--judge-model", "ollama:absent"], "`ollama pull absent`"),
    ],
)
def test_a_missing_model_is_one_line_before_any_work(server, expand, options, remedy):
    outcome = expand(*options)
    assert (outcome.code, server.asked) == (1, [])
    assert remedy in outcome.last_line


@pytest.mark.parametrize(("model", "remedy"), [("ollama:tiny", "ollama serve"), ("openai:tiny", "BASE_URL")])
def test_a_stopped_server_is_one_line_before_any_training(server, expand, model, remedy, monkeypatch):
    monkeypatch.setattr(Validation, "threshold", property(lambda _: pytest.fail("calibration has begun")))
    monkeypatch.setattr(tenacity.nap.time, "sleep", lambda _: pytest.fail("it was tried again"))
    server.stop()
    outcome = expand("--model", model, "--validator", "classifier")
    assert outcome.code == 1
    assert remedy in outcome.last_line
    assert server.url in outcome.last_line


@pytest.mark.parametrize("fault", [500, 400, "hang_up"])
def test_a_server_that_fails_for_good_stops_the_run_and_no_item_is_blamed(server, expand, fault):
    def break_down(topic):
        if topic == "Tools":
            server.always = fault

    server.on_request = break_down
    options = ("--wave-size", "2", "--concurrency", "1")
    outcome = expand(*options)
    assert outcome.code == 1
    assert "No request for ollama:tiny succeeds" in outcome.last_line
    assert [item.status for item in recorded()[1]] == ["done"] * 2 + ["pending"] * 5

    server.on_request, server.always, server.asked = lambda _: None, None, []
    assert expand(*options).code == 0
    assert server.asked == SEED[3:], "the reply for Toys, from the broken wave, was paid for"


def test_an_item_outlasts_a_restart_of_the_server(server):
    server.faults = {"Dogs": [503] * retries.ATTEMPTS, "": [503] * 3}
    assert ask(language_model("ollama:tiny"), "Dogs") == [Reply(DOGS)]


def test_ollama_gets_a_fixed_window_a_limit_and_no_thinking(server):
    for model in ("ollama:tiny", ChatOllama(model="tiny", top_k=7)):
        ask(language_model(model), "Dogs")
    for body in server.bodies:
        assert body["think"] is False
        assert body["options"].items() >= {"num_ctx": 8192, "num_predict": 50, "temperature": 0}.items()
    assert server.bodies[1]["options"]["top_k"] == 7


def test_an_openai_compatible_server_gets_the_limit_under_the_name_that_all_know(server):
    ask(language_model("openai:tiny"), "Dogs")
    assert server.bodies[0]["max_tokens"] == 50
    assert "max_completion_tokens" not in server.bodies[0]


def test_prompts_are_fitted_to_a_model_with_a_shorter_window(server):
    server.context_length = 2048
    assert language_model("ollama:tiny").window == 2048


def test_requests_are_concurrent_and_bounded(server):
    together, running, most = threading.Barrier(3, timeout=30), set(), []

    def meet(topic):
        running.add(topic)
        most.append(len(running))
        together.wait()
        running.remove(topic)

    server.on_request = meet
    replies = ask(language_model("ollama:tiny", concurrency=3), *"ABCDEFGHI")
    assert max(most) == 3
    assert [reply.text.split()[1] for reply in replies] == list("ABCDEFGHI")


@both_protocols
def test_the_cache_tells_servers_apart(server, model, monkeypatch):
    for _ in range(2):
        ask(language_model(model), "Dogs")
    other = FaultyServer()
    monkeypatch.setenv("OLLAMA_HOST", other.url)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{other.url}/v1")
    ask(language_model(model), "Dogs")
    other.stop()
    assert server.asked == other.asked == ["Dogs"]


def test_the_cache_notices_new_weights_under_an_old_name(server):
    ask(language_model("ollama:tiny"), "Dogs")
    server.digest = "two"
    ask(language_model("ollama:tiny"), "Dogs")
    assert server.asked == ["Dogs", "Dogs"]


@both_protocols
def test_a_proxy_never_sees_requests_to_this_machine(server, model, monkeypatch):
    proxy = FaultyServer()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    ask(language_model(model), "Dogs")
    proxy.stop()
    assert (server.asked, proxy.asked) == (["Dogs"], [])


def test_openai_key(server, expand, monkeypatch):
    server.key = "secret"
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        language_model("openai:tiny")
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    assert expand("--model", "openai:tiny").code == 0
    assert "There is no model openai:absent" in expand("--model", "openai:absent").last_line


def test_openai_without_an_address_a_key_or_the_package(expand, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a request was made"))
    monkeypatch.delenv("OPENAI_BASE_URL")
    outcome = expand("--model", "openai:tiny")
    assert outcome.code == 2
    assert "set OPENAI_BASE_URL" in outcome.last_line
    monkeypatch.setitem(sys.modules, "langchain_openai", None)
    assert "pip install langchain-openai" in expand("--model", "openai:tiny").last_line


@pytest.mark.parametrize(
    "options", [["--model", "tiny"], ["--model", "nobody:tiny"], ["--concurrency", "0"], ["--ray", "auto"]]
)
def test_unusable_options_are_one_line(expand, options):
    outcome = expand(*options)
    assert outcome.code == 2
    assert outcome.last_line.startswith("taxograft: ")
