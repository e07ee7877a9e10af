"""`taxograft eval study`"""

import json
import sys
from typing import Annotated, Any

import typer

from taxograft.cli.file_options import Columns, Encoding, Language, TaxonomyFile, Workspace, parse_columns
from taxograft.cli.messages import counted
from taxograft.cli.serving import Browser, Port, serve
from taxograft.errors import InputError


def study(
    file: TaxonomyFile,
    model: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="Prepare a study of this model. Repeat for each.")
    ] = None,
    preset: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Run each model with this preset. Repeat for each."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Seed of the mask, the sample and the models.")] = 0,
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Open the page for this reviewer.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    port: Port = 0,
    browser: Browser = True,
    language: Language = None,
    columns: Columns = None,
    encoding: Encoding = None,
    workspace: Workspace = None,
) -> None:
    """A blind human study: prepare it with --model, answer it with --reviewer, report it with neither."""
    from taxograft import formats
    from taxograft.api.outputs import open_store
    from taxograft.cli.progress import showing_progress
    from taxograft.evals.study import expanders, prepare, report
    from taxograft.review.study import Study
    from taxograft.review.study_page import StudyPage
    from taxograft.workspace.store import Store

    # A store of its own, so that runs on the masked taxonomy never come up for review.
    store = Store(open_store(file, workspace).folder / "study")
    blind = Study(store)
    if model or preset:
        taxonomy = formats.read(
            file, language=language, columns=parse_columns(columns), encoding=encoding
        ).taxonomy
        with showing_progress("Expanding", "concept") as listener:
            systems = expanders(model or [], preset or [], seed, store.folder, listener=listener)
            prepare(blind, taxonomy, systems, seed)
    if not blind.cases:
        raise InputError(f"There is no study of {file} yet. Prepare one with --model SPEC.")
    if reviewer is not None:
        page = StudyPage(blind, reviewer)
        if (known := blind.reviewers()) and page.reviewer not in known:
            print(f"{page.reviewer} is a new reviewer, beside {', '.join(known)}.", file=sys.stderr)
        serve(page.server(port), browser)
    elif as_json:
        print(json.dumps(report(blind), indent=2))
    else:
        _print_report(report(blind))


def _print_report(report: dict[str, Any]) -> None:
    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.2f}"

    if not report["reviewers"]:
        print(f"{counted(report['questions'], 'question')} and no answers yet. Answer with --reviewer NAME.")
        return
    rows = [["", *report["kappa"]]]
    for system, votes in report["systems"].items():
        rows.append([system, *(f"{figure(vote['share'])} ({vote['concepts']})" for vote in votes.values())])
    rows.append(["Fleiss' kappa", *map(figure, report["kappa"].values())])
    width = max(len(row[0]) for row in rows)
    for name, *cells in rows:
        print(f"{name:{width}}  {''.join(f'{cell:13}' for cell in cells)}".rstrip())
    ties = sum(vote["ties"] for votes in report["systems"].values() for vote in votes.values())
    print(
        f"\nShare of concepts with a majority for yes (of how many). {counted(ties, 'tie')}, counted as no."
    )
    panel = ", ".join(report["panel"])
    print(f"Counted: the {report['answered_by_all']} of {report['questions']} questions answered by {panel}.")
    given = (
        f"{name} {number}{'' if name in report['panel'] else ' (too few to count yet)'}"
        for name, number in report["reviewers"].items()
    )
    print(f"Answers: {', '.join(given)}.")
