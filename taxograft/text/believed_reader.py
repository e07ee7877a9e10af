"""How a model that has proved good reads: everything, with the last word on what the patterns found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from taxograft.models.protocol import ChatPrompt, Reply
from taxograft.prompts.extraction import Example
from taxograft.prompts.reading import Reading, ReadingForTaxonomy, reading_prompt
from taxograft.prompts.replies import read_reply
from taxograft.taxonomy.triples import Triple
from taxograft.text.reader import Answer, Excerpt, Piece, Reader

if TYPE_CHECKING:
    from taxograft.text.passage import Passage


class BelievedReader(Reader):
    demonstrations, reply_tokens = 3, 3000
    is_believed, score = True, 0.9

    @property
    def schema(self) -> type[Reading]:
        return ReadingForTaxonomy if len(self._taxonomy) else Reading

    def parse(self, reply: Reply) -> Answer | None:
        if (reading := read_reply(reply, self.schema)) is None:
            return None
        links = ((link.subject.strip(), link.relation, link.object.strip()) for link in reading.links)
        terms = {term.name.strip(): term.concept for term in getattr(reading, "terms", ())}
        return Answer([edge for edge in links if all(edge)], {number - 1 for number in reading.wrong}, terms)

    def _excerpts(self, piece: Piece, passage: "Passage", found: Sequence[Triple]) -> list[Excerpt]:
        return self._all_of([piece["text"]] if passage.tokens else [])

    def _prompt(self, piece: Piece, shown: Sequence[Example], text: str, relations: list[str]) -> ChatPrompt:
        guesses = [Triple(**data).edge for data in piece["triples"]]
        return reading_prompt(text, relations, guesses, shown, piece["overview"], piece["concepts"])
