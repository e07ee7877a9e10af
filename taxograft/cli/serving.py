"""Serve a local page from the command line."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from taxograft.review.server import LocalServer

Port = Annotated[
    int, typer.Option(min=0, max=65535, help="The page's port; by default a free one.", show_default=False)
]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]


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
