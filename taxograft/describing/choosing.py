"""Which model drafts."""

from taxograft.describing.drafting import Drafter
from taxograft.taxonomy.neighbours import Neighbours
from taxograft.validators.choosing import Validation


def drafter_for(validation: Validation, neighbours: Neighbours, *, may_load: bool = True) -> Drafter:
    """One that has proved strong; else the one in process, if that may be loaded for this."""
    models, guidance = validation.models, validation.settings.guidance
    if validation.believes_generator:
        return Drafter(neighbours, models.generator, True, guidance)
    if validation.believes_judge:
        return Drafter(neighbours, models.judge, True, guidance)
    return Drafter(
        neighbours, models.generator if may_load and not models.generator_is_served else None, False
    )
