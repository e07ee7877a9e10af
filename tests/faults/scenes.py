"""A small taxonomy, a model's script for it, and ways to run the command."""

import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

from taxograft.cli.main import main
from taxograft.workspace.store import Store

SEED = ["Shop", "Pets", "Toys", "Tools", "Dogs", "Cats", "Kites"]
SHOP = "Shop > Pets > Dogs\nShop > Pets > Cats\nShop > Toys > Kites\nShop > Tools\n"
_WORDS = ["Red", "Blue", "Green", "Tall", "Flat", "Round", "Soft", "Warm", "Cold", "Light", "Heavy"]


def names_under(label):
    """Two of its own, and one that other concepts also offer, so that the order of work shows."""
    number = crc32(label.encode())
    own = [f"{_WORDS[(number + step) % len(_WORDS)]} {label}" for step in range(2)]
    return [*own, f"{_WORDS[number % 5]} Goods"]


def shop_file(text=SHOP):
    Path("shop.txt").write_text(text)
    return "shop.txt"


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def last_line(self):
        return self.err.splitlines()[-1]


def exit_code(*arguments):
    """Run the command in this process."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        with patch.object(sys, "argv", ["taxograft", *map(os.fspath, arguments)]):
            main()
    except SystemExit as stop:
        return stop.code
    finally:
        signal.signal(signal.SIGTERM, handler)
    raise AssertionError("the command did not exit")


def recorded(workspace="shop.txt.taxograft"):
    """All that the workspace's newest run has recorded, in order."""
    store = Store(workspace)
    run = store.runs()[-1]
    items = [item for status in ("done", "failed", "pending") for item in store.items(run.id, status)]
    return store.proposals(run.id), items
