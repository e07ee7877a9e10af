"""Where things are kept that are not the user's own files."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    """The user's cache, which `TAXOGRAFT_CACHE` moves. It may not exist yet."""
    return Path(os.environ.get("TAXOGRAFT_CACHE") or user_cache_path("taxograft"))


def cache_folder(name: str) -> Path:
    """A folder in the cache. It holds users' text, so it is private."""
    folder = cache_root() / name
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if folder.stat().st_mode & 0o077:
        with suppress(OSError):
            folder.chmod(0o700)
    return folder
