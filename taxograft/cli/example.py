"""`taxograft example`: something to try the other commands on."""

from taxograft.example import GROCERY


def example() -> None:
    """Print a small taxonomy to try: taxograft example > grocery.txt"""
    print(GROCERY.read_text(encoding="utf-8"), end="")
