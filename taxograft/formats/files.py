"""Read and write files on disk."""

import io
import os
import secrets
import shutil
from pathlib import Path
from typing import BinaryIO

from taxograft.errors import InputError, fault_kind
from taxograft.formats.bad_file import naming
from taxograft.formats.limits import MAX_FILE_BYTES
from taxograft.formats.text_file import TextFile
from taxograft.permissions import give_to, restrict


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 30} GB, the limit. Split it.")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path | str) -> str:
    """The text of a file, with "\\n" for line ends."""
    with naming(path):
        return io.StringIO(TextFile.decode(read_bytes(Path(path))).text, newline=None).read()


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file name for the output.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in. Create it first.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: it is read-only. Choose another output.")


def write_atomically(path: Path | str, data: bytes, like: Path | None = None) -> None:
    """The file is afterwards whole and new, or as it was. It keeps its owner, permissions and links to it.

    It is no more readable than `like`.
    """
    check_writable(Path(path))
    target = Path(path).resolve()
    draft = target.with_name(f".taxograft-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            keeps_owner = True
            if target.exists():
                keeps_owner = give_to(draft, target.stat().st_uid, target.stat().st_gid)
                shutil.copymode(target, draft)
            restrict(draft, like or target)
            _write_through(file, data)
        if keeps_owner:
            draft.replace(target)
        else:
            # Only root may give a file away, so another's is written over, with the draft as its safe copy.
            restrict(target, like or target)
            safe_copy = draft.rename(draft.with_name(f"{target.name}.{draft.stem[1:]}"))
            with target.open("r+b") as file:
                _write_through(file, data)
            safe_copy.unlink()
    except OSError as error:
        raise fault_kind(error)(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def _write_through(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.truncate()
    file.flush()
    os.fsync(file.fileno())
