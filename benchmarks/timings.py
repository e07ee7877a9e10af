"""Time every interface with the default model, cold and warm, and print a Markdown table.

    python benchmarks/timings.py FILE CONCEPT OTHER_CONCEPT DOCUMENTS ITEMS REFERENCE

A command is cold with an empty cache and workspace, and warm when repeated. Python, the tools and the
server are cold on a process's first call, about CONCEPT, and warm on its next, about OTHER_CONCEPT.
"""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from mcp import Client, StdioServerParameters

BIN = Path(sys.executable).parent
PROJECT = Path(__file__).parents[1]
PORT = 20247
TERMS = ["goat cheese", "oolong", "sourdough", "dog leash", "hand drill", "rain boots", "tripod", "kayak"]


def seconds(work: Callable[[], Any]) -> str:
    start = time.perf_counter()
    work()
    return f"{time.perf_counter() - start:.1f}"


def row(name: str, cold: Callable[[], Any], warm: Callable[[], Any]) -> None:
    print(f"| {name} | {seconds(cold)} | {seconds(warm)} |", flush=True)


def empty_cache() -> None:
    shutil.rmtree(os.environ["TAXOGRAFT_CACHE"], ignore_errors=True)


def commands(file: str, concept: str, documents: str, items: str, reference: str) -> None:
    Path("terms.txt").write_text("\n".join(TERMS))
    for name, *arguments in (
        ("--help", "--help"),
        ("inspect", "inspect", file),
        ("convert", "convert", file, "converted.ttl"),
        ("expand", "expand", file, "--under", concept),
        ("expand --items", "expand", file, "--items", items),
        ("expand --reference", "expand", file, "--reference", reference),
        ("review --sheet", "review", file, "--sheet", "sheet.xlsx"),
        ("apply", "apply", file, "--accept-above", "0.8"),
        ("refile", "refile", file, items, "-o", "refiled.csv"),
        ("place", "place", file, "terms.txt"),
        ("extract", "extract", documents),
        ("extract --into", "extract", documents, "--into", file),
    ):
        empty_cache()

        def run(command: list[Any] = [BIN / "taxograft", *arguments]) -> None:  # noqa: B006
            subprocess.run(command, check=True, capture_output=True)

        row(f"`{name}`", run, run)


def server(file: str, concept: str, other: str) -> None:
    empty_cache()
    shutil.copy(PROJECT / "langgraph.json", ".")
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}
    command = [BIN / "langgraph", "dev", "--no-browser", "--no-reload", "--port", str(PORT)]
    client = httpx.Client(base_url=f"http://127.0.0.1:{PORT}", transport=httpx.HTTPTransport(retries=10))

    def ask(concept: str) -> None:
        inputs = {"taxonomy": file, "settings": {"only": [concept], "depth": 1}}
        answer = client.post("/runs/wait", json={"assistant_id": "expand", "input": inputs}, timeout=600)
        assert answer.json()["stops"]

    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        process = subprocess.Popen(command, env=os.environ | quiet, stdout=nowhere, stderr=nowhere)
    try:
        row("`langgraph dev`, one concept", lambda: ask(concept), lambda: ask(other))
    finally:
        process.terminate()
        process.wait()


async def assistant(file: str, concept: str, other: str) -> None:
    empty_cache()
    start = time.perf_counter()
    command = StdioServerParameters(command=str(BIN / "taxograft"), args=["mcp", "."], env=dict(os.environ))
    async with Client(command) as client:
        print(f"| `mcp`, until it answers | {time.perf_counter() - start:.1f} | |")
        for tool, arguments in (
            ("browse_taxonomy", lambda name: {"concept": name}),
            ("search_taxonomy", lambda name: {"query": name}),
            ("propose_concepts", lambda name: {"concepts": [{"parent": name, "label": t} for t in TERMS]}),
            ("list_proposals", lambda name: {}),
        ):
            times = []
            for name in (concept, other):
                start = time.perf_counter()
                assert not (await client.call_tool(tool, {"taxonomy": file} | arguments(name))).is_error
                times.append(f"{time.perf_counter() - start:.1f}")
            print(f"| `{tool}` over MCP | {' | '.join(times)} |", flush=True)


def in_process(file: str, concept: str, other: str) -> None:
    empty_cache()
    # It has the server's finished runs, which would be resumed.
    shutil.rmtree(f"{file}.taxograft")
    import taxograft
    from taxograft.tools import expand_taxonomy, validate_children

    def expand(concept: str) -> None:
        taxograft.expand(file, only=[concept], depth=1)

    def call(concept: str) -> None:
        assert "additions" in expand_taxonomy.invoke({"taxonomy": file, "concept": concept, "k": 6})

    def validate(concept: str) -> None:
        assert validate_children.invoke({"taxonomy": file, "parent": concept, "children": TERMS})[0]["child"]

    for name, work in (
        ("`taxograft.expand`, one concept", expand),
        ("`expand_taxonomy`, model loaded", call),
        ("`validate_children`, model loaded", validate),
    ):
        row(name, lambda work=work: work(concept), lambda work=work: work(other))


def main(source: str, concept: str, other: str, *inputs: str) -> None:
    paths = [str(Path(path).resolve()) for path in inputs]
    with TemporaryDirectory() as folder:
        file = Path(shutil.copy(source, folder)).name
        os.environ["TAXOGRAFT_CACHE"] = str(Path(folder) / "cache")
        os.chdir(folder)
        print("| Interface | Cold, s | Warm, s |\n|---|---|---|")
        commands(file, concept, *paths)
        asyncio.run(assistant(file, concept, other))
        server(file, concept, other)
        in_process(file, concept, other)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 7 else sys.exit(__doc__)
