"""A model's files on the disk, all of them, from the Hugging Face hub.

Loaders make do with whatever files they find, so none is left to fetch its own.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import (
    CachedRepoTreeNotFoundError,
    LocalEntryNotFoundError,
    RevisionResolutionError,
)
from huggingface_hub.utils import enable_progress_bars

# Of each group's alternatives, the first that a repository has is taken.
_SETTINGS = (
    r"(generation_|tokenizer_|sentence_\w+_|router_|(pre)?processor_)?config\.json|chat_template\.(jinja|json)"
    r"|(modules|config_sentence_transformers|special_tokens_map|added_tokens)\.json",
)
_VOCABULARY = (r"tokenizer\.json", r"vocab\.\w+|merges\.txt|bpe\.codes|tekken\.json|.*\.(model|tiktoken)")
_WEIGHTS = (
    r"model(-\d+-of-\d+|\.safetensors-\d+-of-\d+)?\.safetensors(\.index\.json)?",
    r"pytorch_model(-\d+-of-\d+)?\.bin(\.index\.json)?",
)
_CODE = (r".*\.py",)
# Sentence-transformers keeps each further module in a numbered folder.
_FOLDER = r"((\w+_)?\d+_\w+/)?"


def pinned(name: str) -> tuple[str, str]:
    """The repository and its commit: the cached one, or else the newest, which is then kept."""
    constants.HF_HUB_DISABLE_TELEMETRY = True
    repositories = [name] if "/" in name else [name, f"sentence-transformers/{name}"]
    *tries, last = [(repository, cached) for cached in (True, False) for repository in repositories]
    for repository, cached in tries:
        with suppress(OSError, RevisionResolutionError):
            return repository, hub.resolve_revision(repository, local_files_only=cached).resolved
    return last[0], hub.resolve_revision(last[0]).resolved


def download(name: str, *, weights: bool, code: bool) -> Path:
    """Its folder. The hub is asked only while something is missing."""
    repository, commit = pinned(name)
    enable_progress_bars()

    def fetch(files: list[str], cached: bool = False) -> Path:
        folder = hub.snapshot_download(
            repository, revision=commit, allow_patterns=files, local_files_only=cached
        )
        return Path(folder)

    try:
        listing = hub.get_cached_repo_tree(repository, revision=commit)
    except CachedRepoTreeNotFoundError:
        folder = fetch(["config.json"])
        try:
            listing = hub.get_cached_repo_tree(repository, revision=commit)
        except CachedRepoTreeNotFoundError:
            # Offline, with what another program downloaded: it counts as a folder of the user's.
            return folder
    files = needed((file.path for file in listing), weights=weights, code=code)
    try:
        return fetch(files, cached=True)
    except LocalEntryNotFoundError:
        return fetch(files)


def needed(paths: Iterable[str], *, weights: bool, code: bool) -> list[str]:
    """Repositories also hold the same weights for other runtimes, and logs of their training."""
    paths = list(paths)
    files: list[str] = []
    for group in (_SETTINGS, _VOCABULARY, _WEIGHTS * weights, _CODE * code):
        found = ([path for path in paths if re.fullmatch(f"{_FOLDER}({form})", path)] for form in group)
        files += next(filter(None, found), [])
    return files
