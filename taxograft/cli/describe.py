"""`taxograft describe`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import taxograft
from taxograft.cli.file_options import TaxonomyFile
from taxograft.cli.messages import command_line, counted, report_failures
from taxograft.cli.run_options import READING, with_options
from taxograft.cli.running import report_usage


@with_options(f"model judge_model validator guidance {READING} workspace concurrency")
def describe(
    file: TaxonomyFile,
    sheet: Annotated[Path | None, typer.Argument(help="A sheet whose decisions are recorded first.")] = None,
    **options: Any,
) -> None:
    """Draft the definitions, synonyms and translations that accepted proposals lack."""
    from taxograft.api.outputs import open_store
    from taxograft.cli.progress import showing_progress

    named = options.pop("workspace", None)
    with showing_progress("Describing", "proposal") as listener:
        folder = str(open_store(file, named).folder)
        result = taxograft.describe(file, sheet, listener=listener, workspace=folder, **options)
    drafted = [(path, details) for path, details in result.drafts if details]
    for path, details in drafted:
        print(" > ".join(path[-2:]), *(f"  {detail.field}: {detail.text}" for detail in details), sep="\n")
    if drafted:
        reading: dict[str, Any] = {name: options.get(name) for name in READING.split()}
        review, apply = (
            command_line(command, file, workspace=named, **reading) for command in ("review", "apply")
        )
        print(f"\nDrafted for {counted(len(drafted), 'proposal')}. To edit: {review}\nTo write: {apply}")
    else:
        print("Drafted nothing." if result.drafts else "No accepted proposal lacks what its neighbours have.")
    for note in result.notes:
        print(note, file=sys.stderr)
    report_usage(result.usage)
    report_failures(result.failures, "label")
