"""Fetch pretrained weights, and choose where they run."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from taxograft.errors import ModelError

Loaded = TypeVar("Loaded")

_TRUSTED = "TAXOGRAFT_TRUST_REMOTE_CODE"


def load_pretrained(loader: Callable[..., Loaded], name: str, **options: Any) -> Loaded:
    """Load from the disk, so that it works offline; download only what is missing."""
    from huggingface_hub import constants
    from huggingface_hub.utils import enable_progress_bars
    from safetensors import SafetensorError
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    enable_progress_bars()
    constants.HF_HUB_DISABLE_TELEMETRY = True
    options["trust_remote_code"] = name in os.environ.get(_TRUSTED, "").split(",")
    try:
        try:
            return loader(name, local_files_only=True, **options)
        except (OSError, ValueError):
            if _looks_like_folder(name):
                raise
            return loader(name, **options)
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(f'Cannot load the model "{name}". {_remedy(name, error)}') from error


def weights_identity(name: str) -> str:
    """A hub's name, or what changes whenever a folder's files do."""
    if not Path(name).is_dir():
        return name
    folder = Path(name).resolve()
    files = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
    return repr([str(folder), *((file, stat.st_size, stat.st_mtime_ns) for file, stat in files)])


def _looks_like_folder(name: str) -> bool:
    """The name of a user's own folder is not sent to the hub."""
    return name.startswith((".", "~")) or Path(name).is_absolute() or Path(name).exists()


def _remedy(name: str, error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0]
    if "trust_remote_code" in str(error):
        return f"It would run code of its own. If you trust that code, set {_TRUSTED}={name}"
    if _looks_like_folder(name):
        return f"Check the folder's files. ({cause})" if Path(name).is_dir() else "There is no such folder."
    if not isinstance(error, OSError | ValueError):
        return f"Its download is damaged: remove it with `hf cache rm model/{name}`. ({cause})"
    return f"Check its name and that huggingface.co can be reached, or give its folder. ({cause})"


def best_device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def has_fast_bfloat16(device: str) -> bool:
    import torch

    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "mps" or cpu_has("avx512_bf16", "amx_bf16", "bf16")


def cpu_has(*features: str) -> bool:
    import torch

    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)
