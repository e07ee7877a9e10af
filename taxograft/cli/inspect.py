"""`taxograft inspect`: what is in a file, and what is wrong with it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from taxograft.cli.file_options import Columns, Encoding, Language, TaxonomyFile, parse_columns

if TYPE_CHECKING:
    from taxograft.formats import Source
    from taxograft.taxonomy import Taxonomy

_ROOTS_SHOWN = 10
_CHILDREN_SHOWN = 5
_PROBLEMS_SHOWN = 5


def inspect(
    file: TaxonomyFile,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, with every problem.")
    ] = False,
    language: Language = None,
    column: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Show a taxonomy's counts, its top, and its problems."""
    from taxograft import formats

    source = formats.read(file, language=language, columns=parse_columns(column), encoding=encoding)
    facts = _facts(source)
    typer.echo(json.dumps(facts, indent=2) if as_json else "\n".join(_report(source, facts)))


def _facts(source: "Source") -> dict[str, Any]:
    taxonomy = source.taxonomy
    return {
        "format": source.format,
        "concepts": len(taxonomy),
        "edges": sum(1 for _ in taxonomy.edges()),
        "roots": len(taxonomy.roots()),
        "leaves": sum(not taxonomy.children(concept.id) for concept in taxonomy),
        "depth": taxonomy.depth(),
        "synonyms": sum(len(concept.synonyms) for concept in taxonomy),
        "definitions": sum(bool(concept.definition) for concept in taxonomy),
        "deprecated": len(taxonomy.deprecated),
        "language": taxonomy.language,
        "encoding": source.encoding,
        "unread_columns": list(source.unread_columns),
        "top": taxonomy.labels(taxonomy.roots()[:_ROOTS_SHOWN]),
        "problems": [asdict(problem) for problem in source.problems],
    }


def _report(source: "Source", facts: dict[str, Any]) -> Iterator[str]:
    yield f"Read as {source.format}" + (
        f', in the language "{facts["language"]}".' if facts["language"] else "."
    )
    if source.encoding and not source.encoding.startswith("utf"):
        yield f"Its encoding was taken to be {source.encoding}. If letters look wrong, give --encoding."
    if source.unread_columns:
        yield f"Columns not read: {', '.join(source.unread_columns)}. --column gives one a role."
    yield ""
    yield from (
        f"{name:<12}{count:>9,}"
        for name, count in facts.items()
        if isinstance(count, int) and (count or name == "edges")
    )
    yield ""
    yield from _top(source.taxonomy)
    yield ""
    if not source.problems:
        yield "No problems found."
    for kind, count in Counter(problem.kind for problem in source.problems).items():
        yield f"{kind.capitalize()} ({count:,}):"
        yield from [f"  {p.message}" for p in source.problems if p.kind == kind][:_PROBLEMS_SHOWN]
        if count > _PROBLEMS_SHOWN:
            yield f"  and {count - _PROBLEMS_SHOWN:,} more, which --json lists"


def _top(taxonomy: "Taxonomy") -> Iterator[str]:
    def named(id: str) -> str:
        below = sum(1 for _ in taxonomy.walk([id])) - 1
        return taxonomy.label(id) + (f" ({below:,} below)" if below else "")

    def rest(ids: Sequence[str], shown: int, indent: str) -> list[str]:
        return [f"{indent}and {len(ids) - shown:,} more"] if len(ids) > shown else []

    roots = taxonomy.roots()
    shown = _ROOTS_SHOWN * 2 if len(roots) == 1 else _CHILDREN_SHOWN
    for root in roots[:_ROOTS_SHOWN]:
        yield named(root)
        yield from (f"  {named(child)}" for child in taxonomy.children(root)[:shown])
        yield from rest(taxonomy.children(root), shown, "  ")
    yield from rest(roots, _ROOTS_SHOWN, "")
