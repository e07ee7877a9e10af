"""`taxograft eval` as a user runs it, and the benchmarks that it fetches."""

import io
import json
import re
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from taxograft.cli.main import app
from taxograft.errors import TaxograftError
from taxograft.evals.benchmarks import BENCHMARKS, benchmark_file
from taxograft.models import embeddings, loading
from tests.evals.scenes import nature, oracle, serving
from tests.scripted import ScriptedChat, WordEmbedder

NATURE = nature()
EDGES = "".join(f"{number}\t{child}\t{parent}\n" for number, (parent, child) in enumerate(NATURE.edges()))


@pytest.fixture
def model(monkeypatch):
    """Stands behind the spec `scripted:oracle`."""
    knowing = oracle(NATURE)
    model = ScriptedChat(answer=lambda prompt: knowing.answer(prompt) if "List " in prompt else "7")
    monkeypatch.setattr(loading, "connect", lambda *_: model)
    monkeypatch.setattr(embeddings, "_embedder", lambda _: WordEmbedder())
    Path("nature.taxo").write_text(EDGES)
    return model


def run(command, *arguments):
    given = ["eval", command, "nature.taxo", "--model", "scripted:oracle", "--seed", "0", *arguments]
    return CliRunner().invoke(app, given, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("masked --validator none --hidden-parents --seed 1", r"R@K +100.0% +100.0% +100.0% ± 0.0%"),
        ("ablation --validator semantic-v1 --context full", r"full +semantic-v1 +100.0% +100.0% +7 "),
        ("validators --validator none --kind random", r"random +\d +0.500 +100.0% +100.0%"),
        ("lite --validator none --sample 2 --questions 3", r"SCA +7.00 \(3 rated\) +7.00 \(3 rated\)"),
        (
            "speed --validator none --hidden-parents "
            "--baseline-model scripted:oracle --no-baseline-validator",
            r"Hidden recovered +7 +7\n",
        ),
    ],
)
def test_each_eval_prints_a_table(model, arguments, line):
    result = run(*arguments.split())
    assert result.exit_code == 0
    assert re.search(line, result.stdout)


def test_a_second_run_comes_from_the_cache_and_leaves_no_file(model):
    arguments = ("masked", "--validator", "none", "--sample", "2", "--json")
    first = json.loads(run(*arguments).stdout)
    second = json.loads(run(*arguments).stdout)
    assert first["summary"]["recall"] == second["summary"]["recall"] == {"mean": 1, "deviation": None}
    assert sum("Concept:" in prompt for prompt in model.prompts) == 2
    assert [path.name for path in Path().iterdir()] == ["nature.taxo"]


def test_failed_concepts_end_in_exit_1(model):
    model.answer = lambda _: "Here are the names:"
    result = run("masked", "--validator", "none", "--sample", "2")
    assert result.exit_code == 1
    assert re.search(r"Failed concepts +2", result.stdout)


def archive(name, text):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        member = tarfile.TarInfo(name)
        member.size = len(text)
        tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def publish(monkeypatch, name, address):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setitem(BENCHMARKS, name, replace(BENCHMARKS[name], address=f"{address}/data"))


def test_a_benchmark_is_fetched_once_and_a_file_of_its_name_comes_first(monkeypatch):
    with serving({"/data": archive("gold/EN/environment_eurovoc_en.taxo", EDGES)}) as (address, asked):
        publish(monkeypatch, "environment", address)
        assert benchmark_file("environment").read_text() == benchmark_file("environment").read_text() == EDGES
        Path("environment").touch()
        assert benchmark_file("environment") == Path("environment")
    assert asked == ["/data"]


@pytest.mark.parametrize("files", [{}, {"/data": b"<html>Moved</html>"}, {"/data": archive("a/b.taxo", "")}])
def test_a_failed_download_says_what_to_do_and_is_not_kept(files, monkeypatch):
    with serving(files) as (address, asked):
        publish(monkeypatch, "science", address)
        for _ in range(2):
            with pytest.raises(
                TaxograftError, match=r"^Cannot fetch [^\n]* Give the path of a copy instead.$"
            ):
                benchmark_file("science")
    assert len(asked) == 2


def test_schema_org_becomes_the_edge_list_that_was_measured(shared_data, monkeypatch):
    folder = shared_data / "schemaorg"
    with serving({"/data": (folder / "schemaorg-current-https.ttl").read_bytes()}) as (address, _):
        publish(monkeypatch, "schemaorg", address)
        assert benchmark_file("schemaorg").read_text() == (folder / "class_edges.tsv").read_text()
