"""`taxograft example`: something to try the other commands on."""

from typing import Annotated

import typer

from taxograft.example import GROCERY, PRODUCTS


def example(
    items: Annotated[bool, typer.Option("--items", help="Print its products instead.")] = False,
) -> None:
    """Print a small taxonomy to try: taxograft example > grocery.txt"""
    print((PRODUCTS if items else GROCERY).read_text(encoding="utf-8"), end="")
