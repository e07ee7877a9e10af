"""What a run writes, and where. A default output that the user has edited is never replaced."""

import hashlib
from itertools import count
from pathlib import Path

from taxograft import formats
from taxograft.errors import InputError
from taxograft.workspace.decisions import standing_additions
from taxograft.workspace.event_log import EventLog
from taxograft.workspace.location import local_workspace, output_key
from taxograft.workspace.store import Store


def open_store(file: Path, workspace: Path | None) -> Store:
    """The workspace of a taxonomy file. None is made for a mistyped name."""
    if not file.is_file():
        raise InputError(f"There is no file {file}. Check its name and folder.")
    return Store(local_workspace(file, workspace))


def default_output(store: Store | None, source: Path, word: str, folder: Path = Path()) -> Path:
    """`NAME.WORD.EXT` in the folder, or `NAME.WORD-2.EXT` and so on if that is not ours."""
    numbers = (f"-{number}" if number > 1 else "" for number in count(1))
    paths = (folder / f"{source.stem}.{word}{number}{source.suffix}" for number in numbers)
    return next(
        path
        for path in paths
        if not path.exists() or (store and store.recall(output_key(path)) == _digest(path))
    )


def write_additions(
    source: formats.Source, store: Store, run_id: str, out: Path, id_range: str | None
) -> list[str]:
    """Write the source plus what the run has passed so far. Returns notes for the user."""
    if EventLog(store).current():
        additions = standing_additions(
            store, source.taxonomy, store.proposals(run_id), source.label_is_identity
        )
    else:
        # The same, without the review's view of every proposal, which for a large run takes gigabytes.
        passed = sorted(store.proposals(run_id, passed_only=True), key=lambda proposal: proposal.level)
        additions = [proposal.addition() for proposal in passed if not proposal.synonym_of]
        del passed
    return formats.write(source, additions, out, id_range=id_range)


def record_output(store: Store, path: Path) -> None:
    store.remember(output_key(path), _digest(path))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
