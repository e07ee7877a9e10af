"""The defaults of an expansion that depend on the taxonomy or on the hardware."""

from collections.abc import Callable
from typing import Any

from taxograft.models.pretrained import best_device
from taxograft.settings import MULTILINGUAL_MODEL, ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import language_name

# A GPU reads hundreds of tokens in the time of one.
_WAVE_SIZES = {"cuda": 256, "mps": 64}


def suited(
    settings: ExpandSettings, taxonomy: Taxonomy, tell: Callable[[str], None] = lambda _: None
) -> ExpandSettings:
    """Whatever the caller or the host has set stands."""
    chosen: dict[str, Any] = {}
    given = settings.model_fields_set
    if "model" not in given and (language := language_name(taxonomy.language)):
        chosen["model"] = MULTILINGUAL_MODEL
        tell(
            f"The labels are in {language}, so the model is {MULTILINGUAL_MODEL}, a download of 5 GB on "
            "first use. --language or --model changes that."
        )
    if "wave_size" not in given and settings.model.startswith("hf:") and settings.preset == "default":
        chosen["wave_size"] = _WAVE_SIZES.get(best_device(), settings.wave_size)
    return settings.model_copy(update=chosen)
