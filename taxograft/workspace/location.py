"""Which folder is a file's workspace."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from taxograft.errors import InputError, WorkspaceError
from taxograft.folders import cache_folder
from taxograft.workspace.database import FILE_NAME
from taxograft.workspace.store import Store


def local_workspace(source: Path, named: Path | None = None) -> Path:
    """The command line's workspace: the named one, or `NAME.EXT.taxograft` in the current folder."""
    if named is not None:
        if not _claim(named, source):
            raise InputError(f"The workspace {named} belongs to another file. Name another with --workspace.")
        return named
    plain, distinct = _default_names(source)
    if not plain.exists() and not distinct.exists() and (earlier := _writer_of(source)):
        _inherit(plain, earlier, source)
    if distinct.exists() or not _claim(plain, source):
        _claim(distinct, source)
        return distinct
    return plain


def existing_workspace(source: Path, named: Path | None = None) -> Path | None:
    """Where `local_workspace` would find earlier runs, without making anything."""
    folders = reversed(_default_names(source)) if named is None else [named]
    return next((folder for folder in folders if (folder / FILE_NAME).is_file()), None)


def cached_workspace(source: Path | str) -> Path:
    """The workspace of Python, tools and Studio when none is named: one per file, or per fingerprint."""
    return cache_folder("workspaces") / _digest(str(source.resolve()) if isinstance(source, Path) else source)


def output_key(path: Path) -> str:
    """Under this name a workspace remembers that it wrote the file."""
    return f"output:{path.name}"


def _writer_of(source: Path) -> Store | None:
    """The workspace in the current folder whose output this file is."""
    if source.resolve().parent == Path.cwd().resolve():
        for database in sorted(Path().glob(f"*.taxograft/{FILE_NAME}")):
            # Another file's damaged workspace is no reason to stop.
            with suppress(WorkspaceError):
                if (store := Store(database.parent)).recall(output_key(source)):
                    return store
    return None


def _inherit(folder: Path, earlier: Store, source: Path) -> None:
    """The next round starts from a copy of the last one's decisions, so that nothing is asked twice."""
    store = Store(folder)
    store.copy_from(earlier)
    store.remember("source", _as_owner(source, folder))


def _as_owner(source: Path, folder: Path) -> str:
    """Relative, so that a project folder can be moved or copied with its workspace."""
    return os.path.relpath(source.resolve(), folder.resolve())


def _default_names(source: Path) -> tuple[Path, Path]:
    """The plain one, and that for when another file of the same name has it."""
    file = source.resolve()
    return Path(f"{file.name}.taxograft"), Path(f"{file.name}.{_digest(str(file))[:6]}.taxograft")


def _claim(folder: Path, source: Path) -> bool:
    """Make the workspace this file's, unless it is that of another file that still exists."""
    store = Store(folder)
    owner = store.recall("source")
    if owner is not None and (other := folder.resolve() / owner).exists():
        return other.resolve() == source.resolve()
    store.check()
    store.remember("source", _as_owner(source, folder))
    return True


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
