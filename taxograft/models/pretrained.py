"""Load pretrained models, tell their weights apart, and choose where they run."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from taxograft.errors import ModelError, cause_of

Loaded = TypeVar("Loaded")

NO_KERNELS = {"use_kernels": False}
"""Or transformers would fetch compiled code from the hub."""
_TRUSTED = "TAXOGRAFT_TRUST_REMOTE_CODE"


def load_pretrained(loader: Callable[..., Loaded], name: str, weights: bool = True, **options: Any) -> Loaded:
    """From a folder, or from a whole download. Without `weights`, those can be downloaded later."""
    from transformers import PreTrainedTokenizerBase
    from transformers.utils import logging

    from taxograft.models import hub

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    trusted = name in os.environ.get(_TRUSTED, "").split(",")
    with _explained(name):
        folder = _own_folder(name) or hub.download(name, weights=weights, code=trusted)
        loaded = loader(str(folder), local_files_only=not trusted, trust_remote_code=trusted, **options)
        # A tokenizer loads without its files too, and then reads nothing.
        tokenizer = getattr(loaded, "tokenizer", loaded)
        if isinstance(tokenizer, PreTrainedTokenizerBase):
            pieces = tokenizer("a 1", add_special_tokens=False)["input_ids"]
            if not str(tokenizer.decode(pieces, skip_special_tokens=True)).strip():
                raise OSError("its tokenizer's vocabulary is missing")
    return loaded


def weights_identity(name: str) -> str:
    """What changes whenever the weights do: a hub's commit, or the state of a folder's files."""
    from taxograft.models import hub

    with _explained(name):
        if not (folder := _own_folder(name)):
            return "@".join(hub.pinned(name))
        files = [(file, file.stat()) for file in sorted([*folder.glob("*"), *folder.glob("[!.]*/*")])]
        state = [(str(file), stat.st_size, stat.st_mtime_ns) for file, stat in files if file.is_file()]
        return f"{folder}@{hashlib.sha256(repr(state).encode()).hexdigest()[:24]}"


def _own_folder(name: str) -> Path | None:
    """The name of a user's own folder is not sent to the hub."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path.resolve()
    if name.startswith((".", "~")) or path.is_absolute() or path.exists():
        raise ModelError(f'Cannot load the model "{name}". There is no such folder.')
    return None


@contextmanager
def _explained(name: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub.errors import GatedRepoError, RevisionResolutionError
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, ValueError, SafetensorError, RevisionResolutionError, httpx2.HTTPError) as error:
        if "trust_remote_code" in str(error):
            remedy = f"It would run code of its own. If you trust that code, set {_TRUSTED}={name}"
        elif _own_folder(name):
            remedy = f"Check the folder's files. ({cause_of(error)})"
        elif isinstance(error, GatedRepoError):
            remedy = "Accept its terms at huggingface.co, and run `hf auth login`."
        elif isinstance(error, SafetensorError):
            remedy = f"Its download is damaged: remove it with `hf cache rm model/{name}`."
        else:
            remedy = "Check its name and that huggingface.co can be reached, or give its folder. "
            remedy += f"({cause_of(error)})"
        raise ModelError(f'Cannot load the model "{name}". {remedy}') from error


def best_device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def has_fast_bfloat16(device: str) -> bool:
    import torch

    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device == "mps":
        return True
    has = torch.cpu.get_capabilities().get
    # The user may have capped the instruction set below what the processor has.
    wide = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return bool(has("bf16") or (wide and (has("avx512_bf16") or has("amx_bf16"))))
