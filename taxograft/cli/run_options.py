"""Options of every command that runs a model. One left out takes its value from the preset."""

from pathlib import Path
from typing import Annotated

import typer

Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="SPEC",
        help="hf:NAME_OR_FOLDER (in process), ollama:NAME, or LangChain's provider:name. "
        "By default SmolLM2 1.7B in process.",
    ),
]
JudgeModel = Annotated[
    str | None, typer.Option("--judge-model", metavar="SPEC", help="The judge's model; by default --model.")
]
Embedder = Annotated[
    str | None,
    typer.Option("--embedder", metavar="NAME", help="A sentence-transformers model; by default a MiniLM."),
]
Preset = Annotated[
    str | None, typer.Option("--preset", metavar="default|paper", help="Our method, or the paper's.")
]
Validator = Annotated[
    str | None,
    typer.Option(
        "--validator",
        metavar="NAME",
        help="ranker (default), classifier, judge, semantic-v1, semantic-v2 or none.",
    ),
]
Context = Annotated[
    str | None,
    typer.Option(
        "--context", metavar="NAME", help="What the model is shown: local (default), subtree or full."
    ),
]
Threshold = Annotated[
    float | None,
    typer.Option("--threshold", metavar="T", help="The lowest passing score; by default calibrated."),
]
Seed = Annotated[int | None, typer.Option("--seed", metavar="N", help="Seed of every random choice.")]
Concurrency = Annotated[
    int | None, typer.Option("--concurrency", metavar="N", help="The most requests to a server at once (4).")
]
WaveSize = Annotated[
    int | None,
    typer.Option("--wave-size", metavar="N", help="Items done, and saved, together; raise for a cluster."),
]
Ray = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Run an hf: model on this Ray cluster.")
]
RayWorkers = Annotated[
    int | None,
    typer.Option("--ray-workers", metavar="N", help="Copies of the model; by default one a GPU or machine."),
]
Examples = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="LLMs4OL records with triples, to draw demonstrations from."),
]
Relations = Annotated[
    str | None,
    typer.Option(
        metavar="LIST",
        help="With commas, as in is-a,treats. By default is-a, instance-of, part-of, made-of, used-for, "
        "causes, produces and located-in.",
    ),
]
Read = Annotated[
    str | None,
    typer.Option(
        metavar="cued|all|none",
        help="What the model reads: what the patterns leave open (default), everything, or nothing.",
    ),
]


def parse_relations(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]
