"""`taxograft review`"""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from taxograft.cli.file_options import Columns, IdRange, Language, TaxonomyFile, parse_columns
from taxograft.errors import InputError

if TYPE_CHECKING:
    from taxograft.review.server import LocalServer
    from taxograft.workspace.store import Store

Workspace = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Folder of runs and decisions; by default NAME.EXT.taxograft."),
]
Port = Annotated[
    int, typer.Option(min=0, max=65535, help="The page's port; by default a free one.", show_default=False)
]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]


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
    workspace: Workspace = None,
) -> None:
    """Accept, fix or reject proposals in a local page or a spreadsheet."""
    from taxograft.review.file_review import FileReview

    store = open_store(file, workspace)
    under_review = FileReview(
        file, store, language=language, columns=parse_columns(columns), id_range=id_range
    )
    under_review.require_runs()
    command = [
        "taxograft",
        "apply",
        file,
        *([sheet] if sheet else []),
        *(["--workspace", workspace] if workspace else []),
    ]
    if sheet:
        print(f"Wrote {counted(under_review.write_sheet(sheet, dropped=dropped), 'proposal')} to {sheet}.")
        print("Write accept or reject in the decision column; edit a label or parent to rename or move.")
    else:
        from taxograft.review.page import ReviewPage

        serve(ReviewPage(under_review).server(port), browser)
        print(", ".join(f"{number:,} {state}" for state, number in under_review.board.counts().items()) + ".")
    print(f"Next: {shlex.join(map(str, command))}")


def serve(server: "LocalServer", browser: bool) -> None:
    import threading
    import webbrowser

    print(server.url, flush=True)
    print("Open this address. Each step is saved at once; press Ctrl+C when you are done.", file=sys.stderr)
    # Without a display, a text browser would take over the terminal and could not run the page.
    can_show = sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if browser and can_show:
        # Some browsers keep `open` waiting until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()


def open_store(file: Path, workspace: Path | None) -> "Store":
    from taxograft.workspace.location import local_workspace
    from taxograft.workspace.store import Store

    if not file.is_file():
        raise InputError(f"There is no file {file}. Check its name and folder.")
    return Store(local_workspace(file, workspace))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
