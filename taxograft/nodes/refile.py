"""Work out where an items file's rows belong. Nothing is written, and nothing needs a run to resume."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from taxograft.engine.resources import Resources
from taxograft.engine.state import Update
from taxograft.errors import InputError
from taxograft.filing.holdings import Shelved
from taxograft.filing.refiling import refiled
from taxograft.filing.stock import Stock
from taxograft.formats.items import ItemRow, ItemsFile
from taxograft.models.index import embedded_once
from taxograft.settings import RunSettings


def refile_items(state: Mapping[str, Any], resources: Resources) -> Update:
    return moves(state, resources)[0]


def moves(given: Mapping[str, Any], resources: Resources) -> tuple[Update, ItemsFile, dict[int, list[str]]]:
    """The graph's output, the file, and its new cells."""
    settings = RunSettings.parse(resources.permitted(given.get("settings")))
    tree = resources.read(given.get("taxonomy"), settings).taxonomy
    if not isinstance(given.get("items"), str | Path):
        raise InputError('Give "items": the path of a file.')
    shelved = Shelved(ItemsFile(resources.path(given["items"]), settings.encoding), tree)
    if sum(map(len, shelved.unclear.values())) == len(shelved.file.rows):
        raise InputError(shelved.notes("Check that the two files belong together.")[0])
    resources.embed_ahead(settings, tree.language, [holding.text for holding in shelved.holdings])
    resources.say("Filing the items")
    embed = partial(embedded_once, resources.embedder_for(settings, tree.language))
    found = refiled(shelved, Stock(tree, shelved.holdings, embed))

    def move(row: ItemRow, *concepts: str) -> dict[str, Any]:
        old, new = (tree.path_text(id) if id else "" for id in concepts)
        return {"line": row.line, "text": row.text, "old": old, "new": new}

    output = {
        "moved": [move(*entry) for entry in found.moved],
        "misfiled": [move(*entry) for entry in found.misfiled],
        "unfiled": [move(row, "", "") for row in found.unfiled],
        "notes": shelved.notes("They are left as they are."),
    }
    return output, shelved.file, found.cells
