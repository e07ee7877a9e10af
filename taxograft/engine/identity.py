"""What a run's result depends on besides its input and settings: the weights and prompts that it uses."""

import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from taxograft.engine.resources import Resources
from taxograft.errors import ModelError
from taxograft.models.embeddings import SentenceEmbedder
from taxograft.models.loading import identity_of
from taxograft.models.pretrained import weights_identity
from taxograft.settings import CLASSIFIER_BASE, ExpandSettings, ProposalSettings
from taxograft.taxonomy import Taxonomy
from taxograft.workspace.store import Store


def identity(
    resources: Resources, settings: ProposalSettings, taxonomy: Taxonomy | None, store: Store
) -> dict[str, Any]:
    """Where a model cannot be asked, it is taken to be unchanged, so that a finished run still opens."""
    try:
        weights = _weights(resources, settings, taxonomy)
    except ModelError:
        weights = last_identity(store, settings).get("weights")
    return {"weights": weights, "shipped": _shipped()}


def last_identity(store: Store, settings: ProposalSettings) -> dict[str, Any]:
    """That of the newest run with these settings."""
    alike = (
        run.settings
        for run in reversed(store.runs())
        if settings.essentials().items() <= run.settings.items()
    )
    return dict(next(alike, {}).get("identity", {}))


def _weights(resources: Resources, settings: ProposalSettings, taxonomy: Taxonomy | None) -> Any:
    if taxonomy is None and getattr(settings, "read", "") == "none":
        return []
    models = [resources.model or settings.model, resources.judge or settings.judge_model]
    embedders = [] if isinstance(settings, ExpandSettings) else [resources.placement_embedder]
    embedders += [resources.embedder_for] if settings.validator != "none" else []
    used = [choose(settings, taxonomy.language) for choose in embedders] if taxonomy else []
    names = [embedder.name for embedder in used if isinstance(embedder, SentenceEmbedder)]
    names += [CLASSIFIER_BASE] * (settings.validator == "classifier")
    return [*map(identity_of, filter(None, models)), *map(weights_identity, names)]


@cache
def _shipped() -> str:
    """A digest of our prompts and fitted weights."""
    package = files("taxograft")
    prompts = sorted((file for file in (package / "prompts").iterdir() if file.is_file()), key=str)
    weights = [package / part / "weights.json" for part in ("validators", "text", "llms4ol")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in (*prompts, *weights))).hexdigest()[:16]
