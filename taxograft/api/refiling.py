"""`taxograft.refile`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taxograft.api.outputs import default_output
from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.formats.files import check_writable, write_atomically
from taxograft.nodes.refile import moves
from taxograft.taxonomy import Taxonomy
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
    resources, settings = Resources.among(options)
    if out is not None:
        _check_output(Path(out), Path(items), taxonomy)
    found, file, cells = moves({"taxonomy": taxonomy, "items": items, "settings": settings}, resources)
    lists = {name: [Move(**move) for move in found[name]] for name in ("moved", "misfiled", "unfiled")}
    result = Refiled(
        len(file.rows), lists["moved"], lists["misfiled"], lists["unfiled"], notes=found["notes"]
    )
    if out is not None or as_command:
        data = file.changed(cells, result.notes)
        # Only to know our earlier outputs from those that the user has edited.
        store = Store(cached_workspace("refiled"))
        result.written = Path(out or default_output(store, file.path, "refiled"))
        write_atomically(result.written, data, like=file.path)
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
