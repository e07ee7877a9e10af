"""What reading a challenge record adds to reading a document."""

from collections.abc import Sequence
from typing import Any

from taxograft.models.protocol import ChatPrompt
from taxograft.prompts.extraction import Example
from taxograft.prompts.reading import with_vocabulary
from taxograft.taxonomy.labels import readable
from taxograft.taxonomy.triples import HIERARCHICAL, Triple
from taxograft.text.believed_reader import BelievedReader
from taxograft.text.reader import Excerpt, PaperReader, Piece, Reader


class TaskA(Reader):
    usual_relations = HIERARCHICAL
    link_threshold = 0.2
    """The best for the challenge's measure, where a missing link costs as much as a wrong one."""

    def _label(self, name: str) -> str:
        """The challenge's labels are words, where its texts have identifiers."""
        return readable(name)


class BelievedTaskA(TaskA, BelievedReader):
    pass


class _WithVocabulary(Reader):
    merges_spellings = False

    def _given_names(self, piece: Piece) -> Sequence[str]:
        terms, types, initial = piece["given"]
        return [*terms, *types, *(name for edge in initial for name in edge[::2])]

    def _objection(self, piece: Piece, triple: Triple) -> str:
        if usual := super()._objection(piece, triple):
            return usual
        if set(self._given_names(piece)).isdisjoint(triple.edge[::2]):
            return "outside the vocabulary: neither end is a given name"
        return "known: the initial ontology has it" * (triple.edge in map(tuple, piece["given"][2]))


class TaskB(_WithVocabulary):
    usual_relations = HIERARCHICAL

    def find(self, piece: Piece) -> tuple[list[Triple], list[Excerpt]]:
        from taxograft.llms4ol.given import among_given
        from taxograft.text.findings import in_pieces
        from taxograft.text.passage import Passage

        passage = Passage(piece["text"], self.relations)
        return among_given(passage, *piece["given"]), self._all_of(
            in_pieces(passage) if self._read == "all" else ()
        )


class BelievedTaskB(TaskB, BelievedReader):
    def check(self, piece: Piece, triples: Sequence[Triple]) -> list[Triple]:
        """Every given name has a link in this task, so a veto that would leave one with none is lifted."""
        checked = super().check(piece, triples)
        linked = {name for triple in checked if not triple.reason for name in triple.edge[::2]}
        for triple in checked:
            if triple.reason.startswith("vetoed") and not linked.issuperset(triple.edge[::2]):
                triple.reason = self._objection(piece, triple)
        return checked

    def _all_of(self, texts: Any) -> list[Excerpt]:
        return [("", list(self.relations))]

    def _prompt(self, piece: Piece, shown: Sequence[Example], text: str, relations: list[str]) -> ChatPrompt:
        return super()._prompt(piece, shown, with_vocabulary(piece["text"], *piece["given"]), relations)


class PaperTaskB(_WithVocabulary, PaperReader):
    demonstrations, reply_tokens = 2, 320

    def find(self, piece: Piece) -> tuple[list[Triple], list[Excerpt]]:
        from taxograft.llms4ol.proximity import type_by_proximity
        from taxograft.text.passage import Passage

        return type_by_proximity(Passage(piece["text"]), *piece["given"][:2]), super().find(piece)[1]


READERS: dict[tuple[str, str], type[Reader]] = {
    ("A", "default"): TaskA,
    ("A", "believed"): BelievedTaskA,
    ("A", "paper"): PaperReader,
    ("B", "default"): TaskB,
    ("B", "believed"): BelievedTaskB,
    ("B", "paper"): PaperTaskB,
}
