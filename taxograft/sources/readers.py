"""Which reader a run uses, and what its model is shown beside a passage."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from taxograft.engine.run import ActiveRun
from taxograft.llms4ol.readers import READERS
from taxograft.models.protocol import guess_tokens
from taxograft.prompts.briefing import described
from taxograft.settings import ExtractSettings
from taxograft.text.believed_reader import BelievedReader
from taxograft.text.reader import PaperReader, Reader

_USUAL: dict[str, type[Reader]] = {"default": Reader, "believed": BelievedReader, "paper": PaperReader}
_NEAR_EACH_TERM = 4
_CONCEPT_TOKENS = 2500


def reader_for(run: ActiveRun) -> Reader:
    settings = run.settings
    assert isinstance(settings, ExtractSettings)
    method = "believed" if run.validation.believes_generator else settings.preset
    if settings.read == "auto" and run.models.generator_is_served:
        settings = settings.model_copy(update={"read": "cued"})
    elif settings.read == "auto" and settings.examples:
        run.resources.tell("This model reads no English text unless you add --read cued or --read all.")
    return READERS.get((run.stored.settings["task"], method), _USUAL[method])(settings, run.seed)


class Surroundings:
    """The part of the taxonomy that bears on a passage."""

    def __init__(self, run: ActiveRun) -> None:
        self._seed = run.seed
        self._briefing = run.validation.briefing(run.model)
        self.overview = self._briefing.overview
        self._index = None if self._briefing.shows_all else run.validation.index()

    def concepts(self, terms: Sequence[str]) -> list[str]:
        """Each term's nearest concept first, so that the farther ones are cut."""
        if self._index is None or not terms:
            return []
        ranks = zip_longest(*self._index.nearest(terms, _NEAR_EACH_TERM))
        lines, tokens = [], min(_CONCEPT_TOKENS, self._briefing.window // 6)
        for id in dict.fromkeys(near.id for near in chain.from_iterable(ranks) if near):
            line = described(self._seed, id, " > ".join(self._seed.path_labels(id)[-2:]))
            if (tokens := tokens - guess_tokens(line)) < 0:
                break
            lines.append(line)
        return sorted(lines)
