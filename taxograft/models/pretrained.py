"""Fetch pretrained weights, and choose where they run."""

from collections.abc import Callable
from typing import Any, TypeVar

from taxograft.errors import ModelError

Loaded = TypeVar("Loaded")


def load_pretrained(loader: Callable[..., Loaded], name: str, **options: Any) -> Loaded:
    """Load from the disk, so that it works offline; download only what is missing."""
    from huggingface_hub.utils import enable_progress_bars
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    enable_progress_bars()
    options["trust_remote_code"] = False
    try:
        try:
            return loader(name, local_files_only=True, **options)
        except (OSError, ValueError):
            return loader(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise ModelError(
            f'Cannot load the model "{name}". Check its name, and that huggingface.co can be reached, '
            f"or give a folder that holds it. ({cause})"
        ) from error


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
