"""Which folder holds a taxonomy's record: the same one from any folder and interface."""

import hashlib
import json
import logging
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from taxograft import formats
from taxograft.errors import InputError, TaxograftError
from taxograft.folders import cache_folder, cache_root
from taxograft.workspace.database import FILE_NAME, read_meta
from taxograft.workspace.relocation import resembles
from taxograft.workspace.store import Store


def local_workspace(source: Path, named: Path | None = None) -> Path:
    """The command line's workspace: the named one, the file's record, or a new `NAME.EXT.taxograft` here."""
    if named is not None:
        return _pointed_at(source, Store(named))
    found = _records_of(source)
    if not found:
        _point_out_similar(source)
    # What is decided on the command line must outlive the cache.
    outside = (folder for folder in found if not _in_cache(folder))
    return _gathered(source, next(outside, None) or _free_name(source), found)


def existing_workspace(source: Path, named: Path | None = None) -> Path | None:
    """Where `local_workspace` would find earlier runs, without making anything."""
    folders = _records_of(source) if named is None else [named]
    return next((folder for folder in folders if (folder / FILE_NAME).is_file()), None)


def cached_workspace(source: Path | str) -> Path:
    """The workspace of Python, tools and Studio when none is named: the file's record, or one in the cache.

    A taxonomy that comes from no file has one for its fingerprint.
    """
    if isinstance(source, str):
        return cache_folder("workspaces") / _digest(source)
    found = _records_of(source)
    folder = found[0] if found else cache_folder("workspaces") / _cached(source).name
    return _gathered(source, folder, found) if source.is_file() else folder


def adopt_output(store: Store, path: Path, *, kept: bool = True) -> None:
    """The file was written from this record, and so shares it, even once it is renamed or downloaded."""
    content = _content(path)
    store.remember(store.file_key("output", path) if kept else f"output:download {content}", content)
    if store.folder.suffix == ".taxograft" or _in_cache(store.folder):
        _link(store.folder, content, *[str(path.resolve())] * kept)


def is_untouched_output(store: Store, path: Path) -> bool:
    return bool(store.recall(store.file_key("output", path)) == _content(path))


def _point_out_similar(source: Path) -> None:
    """Whether a copy should share its original's decisions is the user's to say."""
    for claim in _claims(source):
        if _holds_a_version_of(claim.folder, source, if_empty=False):
            logging.getLogger(__name__).warning(
                "%s starts without decisions. If it is a copy that should keep them, add --workspace %s",
                source,
                shlex.quote(str(claim.folder)),
            )
            return


@dataclass(frozen=True)
class _Claim:
    """The files that a workspace says are its own."""

    folder: Path
    owner: Path | None
    joined: list[Path]
    """Copies that were pointed at it."""
    others: dict[Path, str]
    """Its outputs, with a digest of what was written, and where its files have moved."""

    @classmethod
    def of(cls, folder: Path) -> "_Claim":
        meta, home = read_meta(folder, "source", "output:*", "joined:*"), folder.resolve()
        owner = meta.pop("source", None)
        files = {name: (home.parent / name.partition(":")[2]).resolve() for name in meta}
        joined = [file for name, file in files.items() if name.startswith("joined:")]
        others = {file: meta[name] for name, file in files.items() if name.startswith("output:")}
        return cls(folder, owner and (home / owner).resolve(), joined, others)


def _records_of(source: Path) -> list[Path]:
    """Several only where earlier versions, or a deleted cache, have split the record."""
    file, content = source.resolve(), _content(source)
    claims = list(_claims(source))
    found = [c.folder for c in claims if file in c.joined and c.owner != file]
    found += [c.folder for c in claims if c.owner == file or c.folder.resolve() == _cached(source).resolve()]
    if not found:
        related = [c for c in claims if file in c.others] or [
            claim
            for claim in claims
            if content in claim.others.values()
            or (claim.owner and claim.owner.name == file.name and not claim.owner.exists())
            or (claim.owner is None and claim.folder.name == f"{file.name}.taxograft")
        ]
        found = [claim.folder for claim in related if _holds_a_version_of(claim.folder, source)]
        # Of two records that both may be the file's, neither is guessed.
        if len({claim.owner for claim in related if claim.folder in found}) > 1:
            raise InputError(f"{source} may belong to {found[0]} or {found[-1]}. Name one with --workspace.")
    return sorted(found, key=_in_cache)


def _claims(source: Path) -> Iterator[_Claim]:
    """Of the workspaces here, beside or above the file, and wherever the cache has seen it used."""
    file, here = source.resolve(), Path.cwd().resolve()
    folders = sorted(Path().glob("*.taxograft"))
    for above in file.parents:
        with suppress(OSError):
            # A stranger's workspace in a shared folder further up must not be handed the file.
            ours = (
                f
                for f in above.glob("*.taxograft")
                if above == file.parent or f.stat().st_uid == file.stat().st_uid
            )
            folders += sorted(ours) if above != here else []
    folders += [*_linked(str(file)), *_linked(_content(file)), _cached(file)]
    seen: set[Path] = set()
    for folder in folders:
        if folder.resolve() not in seen and os.access(folder / FILE_NAME, os.R_OK):
            seen.add(folder.resolve())
            # Another file's damaged workspace is no reason to stop.
            with suppress(TaxograftError):
                yield _Claim.of(folder)


def _holds_a_version_of(folder: Path, source: Path, *, if_empty: bool = True) -> bool:
    store = Store(folder)
    if (known := store.newest_snapshot()) is None:
        return if_empty
    try:
        return resembles(known, formats.read(source, **store.reading_options(source)).taxonomy)
    except InputError:
        return False


def _free_name(source: Path) -> Path:
    """The plain one, unless another file of the same name has it. A damaged one is reported, not replaced."""
    file = source.resolve()
    plain = Path(f"{file.name}.taxograft")
    is_unused = (store := Store(plain)).recall("source") is None and not store.runs()
    # Another process may have just begun this very file's record there.
    if is_unused or _Claim.of(plain).owner == file:
        return plain
    return Path(f"{file.name}.{_digest(str(file))[:6]}.taxograft")


def _gathered(source: Path, folder: Path, records: list[Path]) -> Path:
    store = Store(folder)
    store.restrict_to_readers_of(source)
    for other in records:
        if other.resolve() != folder.resolve():
            store.absorb(Store(other))
    _register(source, store)
    _link(folder, str(source.resolve()))
    return folder


def _pointed_at(source: Path, store: Store) -> Path:
    claim = _Claim.of(store.folder)
    is_new_here = claim.owner not in (None, source.resolve())
    if is_new_here and not _holds_a_version_of(store.folder, source):
        raise InputError(
            f"The workspace {store.folder} belongs to another file. Name another with --workspace."
        )
    if is_new_here and source.resolve() not in claim.others:
        own = [c.folder for c in _claims(source) if c.owner == source.resolve()]
        store.remember(store.file_key("joined", source), True)
        return _gathered(source, store.folder, own)
    store.restrict_to_readers_of(source)
    _register(source, store)
    return store.folder


def _register(source: Path, store: Store) -> None:
    claim, file = _Claim.of(store.folder), source.resolve()
    if claim.owner is None:
        store.check()
        store.remember("source", store.relative(source))
    elif claim.owner != file and file not in claim.others:
        store.remember(store.file_key("output", source), "")


def _cached(source: Path) -> Path:
    return cache_root() / "workspaces" / _digest(str(source.resolve()))


def _in_cache(folder: Path) -> bool:
    return folder.resolve().parent == (cache_root() / "workspaces").resolve()


def _linked(key: str) -> list[Path]:
    """Hints only: a workspace's own claim decides."""
    try:
        return [Path(folder) for folder in json.loads((cache_root() / "links" / _digest(key)).read_bytes())]
    except (OSError, ValueError):
        return []


def _link(folder: Path, *keys: str) -> None:
    for key in keys:
        if folder.resolve() not in (known := _linked(key)):
            folders = [str(each) for each in (*known, folder.resolve()) if each.is_dir()]
            with suppress(OSError, TaxograftError):
                formats.write_atomically(cache_folder("links") / _digest(key), json.dumps(folders).encode())


def _content(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
