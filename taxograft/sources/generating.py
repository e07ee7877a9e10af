"""What every way of drawing names from a model gives."""

from dataclasses import dataclass, field

SPARE_NAMES = 5
TOKENS_PER_NAME = 12


@dataclass
class Names:
    names: list[tuple[str, dict[str, float]]] = field(default_factory=list)
    """What the model wrote, each with its signals."""
    error: str = ""
