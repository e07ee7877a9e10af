"""`taxograft review`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from taxograft.cli.file_options import (
    Columns,
    Encoding,
    IdRange,
    Language,
    TaxonomyFile,
    Workspace,
    parse_columns,
)
from taxograft.cli.messages import command_line, counted
from taxograft.cli.serving import Browser, Port, serve


def review(
    file: TaxonomyFile,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write an .xlsx or .csv sheet instead of opening the page."),
    ] = None,
    dropped: Annotated[
        bool, typer.Option("--dropped", help="Put dropped proposals in the sheet too.")
    ] = False,
    port: Port = 0,
    browser: Browser = True,
    id_range: IdRange = None,
    language: Language = None,
    columns: Columns = None,
    encoding: Encoding = None,
    workspace: Workspace = None,
) -> None:
    """Accept, fix or reject proposals in a local page or a spreadsheet."""
    from taxograft.api.outputs import open_store
    from taxograft.review.file_review import FileReview

    store = open_store(file, workspace)
    options: dict[str, Any] = {
        "language": language,
        "columns": parse_columns(columns),
        "encoding": encoding,
        "id_range": id_range,
    }
    under_review = FileReview(file, store, **options)
    under_review.require_runs()
    if sheet:
        print(f"Wrote {counted(under_review.write_sheet(sheet, dropped=dropped), 'proposal')} to {sheet}.")
        print("Write accept or reject in the decision column; edit a label or parent to rename or move.")
    else:
        from taxograft.review.page import ReviewPage

        serve(ReviewPage(under_review).server(port), browser)
        print(", ".join(f"{number:,} {state}" for state, number in under_review.board.counts().items()) + ".")
    print(f"Next: {command_line('apply', file, sheet, workspace=workspace, **options)}")
