"""Which model drafts."""

from taxograft.describing.drafting import Drafter
from taxograft.taxonomy.neighbours import Neighbours
from taxograft.validators.choosing import Validation


def drafter_for(validation: Validation, neighbours: Neighbours) -> Drafter:
    """Only one that has proved strong, since a wrong definition is worse than none."""
    models, guidance = validation.models, validation.settings.guidance
    if validation.believes_generator:
        return Drafter(neighbours, models.generator, guidance)
    return Drafter(neighbours, models.judge if validation.believes_judge else None, guidance)
