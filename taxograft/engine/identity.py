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
from taxograft.workspace.store import Run, Store


def identity(
    resources: Resources, settings: ProposalSettings, taxonomy: Taxonomy | None, store: Store
) -> dict[str, Any]:
    """Where a model cannot be asked, it is taken to be unchanged, so that a finished run still opens."""
    try:
        weights = _weights(resources, settings, taxonomy)
    except ModelError:
        last = last_run(store, settings, taxonomy)
        weights = last and last.settings.get("identity", {}).get("weights")
    return {"weights": weights, "shipped": _shipped()}


def last_run(store: Store, settings: ProposalSettings, taxonomy: Taxonomy | None) -> Run | None:
    """The newest with these settings on this taxonomy."""
    snapshot, wanted = taxonomy and taxonomy.fingerprint(), settings.essentials().items()
    alike = (run for run in store.runs() if run.snapshot == snapshot and wanted <= run.settings.items())
    return next((run for run in reversed(list(alike)) if "identity" in run.settings), None)


def _weights(resources: Resources, settings: ProposalSettings, taxonomy: Taxonomy | None) -> Any:
    reads_nothing = taxonomy is None and getattr(settings, "read", "") == "none"
    if reads_nothing or (type(settings) is ProposalSettings and not resources.models(settings).can_judge):
        return []
    models = [resources.model or settings.model, resources.judge or settings.judge_model]
    embedders = [] if isinstance(settings, ExpandSettings) else [resources.placement_embedder]
    has_sources = isinstance(settings, ExpandSettings) and (settings.items or settings.reference)
    if has_sources or settings.validator.replace("auto", settings.unjudged) != "none":
        embedders.append(resources.embedder_for)
    used = [choose(settings, taxonomy.language) for choose in embedders] if taxonomy else []
    names = [embedder.name for embedder in used if isinstance(embedder, SentenceEmbedder)]
    names += [CLASSIFIER_BASE] * (settings.validator == "classifier")
    return [*map(identity_of, filter(None, models)), *map(weights_identity, names)]


@cache
def _shipped() -> str:
    """A digest of our prompts and fitted weights. A new adapter comes with new weights."""
    package = files("taxograft")
    prompts = sorted((file for file in (package / "prompts").iterdir() if file.is_file()), key=str)
    weights = [package / part / "weights.json" for part in ("validators", "text", "llms4ol", "filing")]
    weights.append(package / "text" / "term_weights.json")
    return hashlib.sha256(b"".join(file.read_bytes() for file in (*prompts, *weights))).hexdigest()[:16]
