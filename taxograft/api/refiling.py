"""`taxograft.refile`."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from taxograft.api.outputs import default_output
from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.filing.holdings import Shelved
from taxograft.filing.refiling import refiled
from taxograft.filing.stock import Stock
from taxograft.formats.files import check_writable, write_atomically
from taxograft.formats.items import ItemRow, ItemsFile
from taxograft.models.index import embedded_once
from taxograft.settings import RunSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.workspace.location import adopt_output, cached_workspace
from taxograft.workspace.store import Store


@dataclass(frozen=True)
class Move:
    line: int
    text: str
    old: str
    """The path of its concept; empty where it had none."""
    new: str


@dataclass
class Refiled:
    items: int
    moved: list[Move]
    misfiled: list[Move]
    """Items that look as if they belong in another branch. They are left where they are."""
    unfiled: list[Move]
    """Items that had no category, and fit none."""
    written: Path | None = None
    notes: list[str] = field(default_factory=list)


def refile(
    taxonomy: Path | str | Taxonomy | dict[str, Any] | list[Any],
    items: Path | str,
    *,
    out: Path | str | None = None,
    as_command: bool = False,
    **options: Any,
) -> Refiled:
    """Move items down into the concepts that suit them, and file those that have no category.

    With `out`, the items file is written there with only its category cells changed. `options` are
    `language`, `columns`, `encoding`, `embedder`, `ray`, `ray_workers` and `listener`.
    """
    resources, given = Resources.among(options)
    settings = RunSettings.parse(resources.permitted(given))
    tree = resources.read(taxonomy, settings).taxonomy
    shelved = Shelved(ItemsFile(items, settings.encoding), tree)
    if out is not None:
        _check_output(Path(out), shelved.file.path, taxonomy)
    notes = shelved.notes("They are left as they are.")
    if sum(map(len, shelved.unclear.values())) == len(shelved.file.rows):
        raise InputError(
            f"{notes[0].removesuffix('They are left as they are.')}Check that the two files belong together."
        )
    resources.embed_ahead(settings, tree.language, [holding.text for holding in shelved.holdings])
    resources.say("Filing the items")
    embed = partial(embedded_once, resources.embedder_for(settings, tree.language))
    found = refiled(shelved, Stock(tree, shelved.holdings, embed))

    def move(row: ItemRow, *concepts: str) -> Move:
        return Move(
            row.line, row.text, *(PATH_SEPARATOR.join(tree.path_labels(id)) if id else "" for id in concepts)
        )

    result = Refiled(
        len(shelved.file.rows),
        [move(*entry) for entry in found.moved],
        [move(*entry) for entry in found.misfiled],
        [move(row, "", "") for row in found.unfiled],
        notes=notes,
    )
    if out is not None or as_command:
        data = shelved.file.changed(found.cells, result.notes)
        # Only to know our earlier outputs from those that the user has edited.
        store = Store(cached_workspace("refiled"))
        result.written = Path(out or default_output(store, shelved.file.path, "refiled"))
        write_atomically(result.written, data, like=shelved.file.path)
        adopt_output(store, result.written)
    return result


def _check_output(out: Path, items: Path, taxonomy: object) -> None:
    if out.suffix.lower() != items.suffix.lower():
        raise InputError(
            f"{items} is given back in its own format. Name an output that ends in {items.suffix}."
        )
    if isinstance(taxonomy, Path | str) and out.exists() and out.resolve() == Path(taxonomy).resolve():
        raise InputError(f"{out} is the taxonomy, and the items would replace it. Name another output.")
    check_writable(out)
