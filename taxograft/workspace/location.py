"""Which folder is a file's workspace."""

import hashlib
import os
from pathlib import Path

from taxograft.errors import InputError
from taxograft.folders import cache_folder
from taxograft.workspace.store import Store


def local_workspace(source: Path, named: Path | None = None) -> Path:
    """The command line's workspace: the named one, or `NAME.EXT.taxograft` in the current folder."""
    if named is not None:
        if not _claim(named, source):
            raise InputError(f"The workspace {named} belongs to another file. Name another with --workspace.")
        return named
    plain = Path(f"{source.resolve().name}.taxograft")
    distinct = Path(f"{source.resolve().name}.{_digest(str(source.resolve()))[:6]}.taxograft")
    if distinct.exists() or not _claim(plain, source):
        _claim(distinct, source)
        return distinct
    return plain


def cached_workspace(source: Path | str) -> Path:
    """The workspace of Python, tools and Studio when none is named: one per file, or per fingerprint."""
    return cache_folder("workspaces") / _digest(str(source.resolve()) if isinstance(source, Path) else source)


def _claim(folder: Path, source: Path) -> bool:
    """Make the workspace this file's, unless it is that of another file that still exists."""
    store = Store(folder)
    # Relative, so that a project folder can be moved or copied with its workspace.
    owner = store.recall("source")
    if owner is not None and (other := folder.resolve() / owner).exists():
        return other.resolve() == source.resolve()
    store.remember("source", os.path.relpath(source.resolve(), folder.resolve()))
    return True


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
