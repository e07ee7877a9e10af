"""The limits of a caller that its host does not trust, such as a model that calls a tool."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.documents import SUFFIXES as DOCUMENT_SUFFIXES
from taxograft.formats.reading import SUFFIXES as TAXONOMY_SUFFIXES
from taxograft.settings import DEFAULT_MODEL


@dataclass(frozen=True)
class Access:
    folders: Sequence[Path | str] = (".",)
    models: Sequence[str] = (DEFAULT_MODEL,)
    """The models and embedders that may be named. The first is the default model."""
    own_settings: Mapping[str, Any] = field(default_factory=dict)
    """The host's own choice of models, cluster and workspace, which these limits do not bind."""

    def __post_init__(self) -> None:
        # A lone string would be read letter by letter, and "/" is one of them.
        for name in ("folders", "models"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str | Path) else tuple(given))

    def path(self, given: Path | str) -> Path:
        """A folder, or a taxonomy, items or document file, that is not hidden."""
        path, inside = self._locate(given)
        if any(part.startswith(".") for part in inside.parts):
            raise InputError(f'"{given}" is hidden, and the host allows no hidden files.')
        # Path.is_dir raises on a name that is too long, as a text given for a path is.
        is_folder = os.path.isdir(path)  # noqa: PTH112
        if not is_folder and path.suffix.lower() not in (*TAXONOMY_SUFFIXES, *DOCUMENT_SUFFIXES):
            raise InputError(f'The host allows only taxonomies, items and documents, and "{given}" is none.')
        return path

    def contents(self, folder: Path | str) -> list[Path]:
        """What `path` allows of a folder's entries."""
        try:
            entries = sorted(self.path(folder).iterdir())
        except OSError as error:
            raise InputError(f'Cannot list "{folder}": {error.strerror}.') from None
        allowed = []
        for entry in entries:
            with suppress(InputError):
                self.path(entry)
                allowed.append(entry)
        return allowed

    def workspace(self, given: Path | str) -> Path:
        if given == self.own_settings.get("workspace"):
            return Path(*self.folders[:1], given)
        return self._locate(given)[0]

    def check_model(self, spec: str | None) -> None:
        if spec is not None and spec not in self.models:
            raise InputError(f'The host does not allow the model "{spec}". Leave it out.')

    def _locate(self, given: Path | str) -> tuple[Path, Path]:
        """Absolute, and within its folder. A relative path starts at the first folder; links are followed."""
        folders = [Path(folder).resolve() for folder in self.folders]
        try:
            path = (folders[0] / given).resolve()
            nearest = max(
                (folder for folder in folders if path.is_relative_to(folder)), key=lambda f: len(f.parts)
            )
        except (IndexError, ValueError, OSError, RuntimeError):
            raise InputError(f'"{given}" is outside the folders that the host allows.') from None
        return path, path.relative_to(nearest)
