"""`taxograft mcp`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from taxograft.cli.run_options import METHOD, with_options


@with_options(f"max_new {METHOD}")
def mcp(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FOLDER]...",
            exists=True,
            file_okay=False,
            help="Where files may be read; by default here.",
        ),
    ] = None,
    can_decide: Annotated[
        bool, typer.Option("--can-decide", help="Let the assistant accept and reject.")
    ] = False,
    can_apply: Annotated[bool, typer.Option("--can-apply", help="Let it write NAME.reviewed.EXT.")] = False,
    **options: Any,
) -> None:
    """Serve the tools to an assistant, with the Model Context Protocol over standard input and output."""
    from taxograft.errors import InputError
    from taxograft.tools import Host
    from taxograft.tools.mcp_server import mcp_server

    # A desktop program often starts its servers in one of these.
    if not folders and Path.cwd() in (Path.home(), Path(Path.cwd().anchor)):
        raise InputError("Name the folders that the assistant may read: taxograft mcp FOLDER.")
    limits = {name: options.pop(name) for name in ("model", "max_new") if name in options}
    host = Host(folders or ["."], settings=options, can_decide=can_decide, can_apply=can_apply, **limits)
    host.run_settings()
    mcp_server(host).run()
