"""How a passage is read: by our method, or by pro-team's.

The word lists take seconds to load, so what needs them is imported on first use.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from taxograft.models.protocol import ChatPrompt, LanguageModel, Reply
from taxograft.prompts.extraction import PAPER_RELATIONS, Example, paper_prompt, terse_prompt
from taxograft.settings import ExtractSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.triples import DEFAULT_RELATIONS, Edge, Triple, relation_key
from taxograft.text.replies import parse_json, parse_lines

if TYPE_CHECKING:
    from taxograft.text.passage import Passage

Piece = Mapping[str, Any]
"""A passage's "text", and its document's "id"."""
Excerpt = tuple[str, list[str]]
"""What the model is to read, with the relations to look for."""

_PROMPT_TOKENS = 3072
_TOKENS_A_TURN = 5


@dataclass(frozen=True)
class Answer:
    edges: list[Edge]
    vetoed: set[int] = field(default_factory=set)
    """Places in the list of triples that were found without the model."""
    terms: dict[str, str] = field(default_factory=dict)
    """Each with the name of the concept that it stands for, if any."""


class Reader:
    usual_relations: Sequence[str] = DEFAULT_RELATIONS
    demonstrations, reply_tokens = 1, 120
    merges_spellings = True
    link_threshold: float | None = None
    is_believed = False
    score = 0.5
    """Of the model's triples."""

    def __init__(self, settings: ExtractSettings, taxonomy: Taxonomy) -> None:
        self.relations = tuple(settings.relations or self.usual_relations)
        self._spellings = {relation_key(relation): relation for relation in self.relations}
        self._read = settings.read
        self._taxonomy = taxonomy

    @property
    def schema(self) -> type[BaseModel] | None:
        return None

    def find(self, piece: Piece) -> tuple[list[Triple], list[Excerpt]]:
        """The triples that need no language model, and what is left for it."""
        from taxograft.text import findings
        from taxograft.text.passage import Passage

        passage, triples = Passage(piece["text"], self.relations), []
        if passage.is_english:
            triples = findings.in_text(passage, self._spellings, threshold=self.link_threshold)
        triples = list({triple.edge: triple for triple in reversed(triples)}.values())[::-1]
        return triples, self._excerpts(piece, passage, triples)

    def fitted_prompt(
        self, piece: Piece, shown: Sequence[Example], model: Callable[[], LanguageModel], *excerpt: Any
    ) -> ChatPrompt:
        """`shown` has the most similar first. That one stands last in the prompt, and is dropped last."""
        prompt = self._prompt(piece, shown[::-1], *excerpt)
        if shown:
            length = sum(model().count_tokens(turn["content"]) + _TOKENS_A_TURN for turn in prompt.messages())
            if (length > _PROMPT_TOKENS and not self.is_believed) or not prompt.fits(
                model(), self.reply_tokens
            ):
                return self.fitted_prompt(piece, shown[:-1], model, *excerpt)
        return prompt

    def parse(self, reply: Reply) -> Answer | None:
        edges = parse_lines(reply.text, complete=reply.complete)
        return None if edges is None else Answer(edges)

    def check(self, piece: Piece, triples: Sequence[Triple]) -> list[Triple]:
        """Each link once, with its evidence or the reason why it is dropped."""
        if claimed := [triple for triple in triples if triple.source == "model"]:
            self._ground(piece, claimed)
        distinct: dict[Edge, Triple] = {}
        for triple in sorted(triples, key=lambda triple: bool(triple.reason)):
            triple.document, triple.subject, triple.object = piece["id"], *map(self._label, triple.edge[::2])
            if distinct.setdefault(triple.edge, triple) is triple and not triple.reason:
                triple.reason = self._objection(piece, triple)
        return list(distinct.values())

    def _excerpts(self, piece: Piece, passage: "Passage", found: Sequence[Triple]) -> list[Excerpt]:
        from taxograft.text import findings

        # A model in this process takes seconds for a sentence and is seldom right, so it is the last resort.
        if self._read == "auto" and (passage.is_english or len(self._taxonomy)):
            return []
        if self._read == "cued" and passage.is_english:
            return findings.left_open(passage, found, self.relations)
        return self._all_of(findings.in_pieces(passage))

    def _all_of(self, texts: Any) -> list[Excerpt]:
        return [] if self._read == "none" else [(text, list(self.relations)) for text in texts]

    def _prompt(self, piece: Piece, shown: Sequence[Example], text: str, relations: list[str]) -> ChatPrompt:
        return terse_prompt(text, shown, relations)

    def _ground(self, piece: Piece, triples: Sequence[Triple]) -> None:
        from taxograft.text.grounding import ground
        from taxograft.text.passage import Passage

        passage, given = Passage(piece["text"]), {name_key(name): name for name in self._given_names(piece)}
        for triple in triples:
            claimed = [given.get(name_key(name)) for name in triple.edge[::2]]
            if relation := self._spellings.get(relation_key(triple.relation)):
                triple.relation = relation
                ground(
                    passage,
                    triple,
                    lambda name: name_key(name) in given or bool(self._taxonomy.named(name)),
                    believed=self.is_believed,
                )
            else:
                triple.reason = f'other relation: "{triple.relation}" was not asked for'
            triple.subject, triple.object = claimed[0] or triple.subject, claimed[1] or triple.object

    def _given_names(self, piece: Piece) -> Sequence[str]:
        return ()

    def _label(self, name: str) -> str:
        return name

    def _objection(self, piece: Piece, triple: Triple) -> str:
        return "self-loop: both ends are one name" * (triple.subject.casefold() == triple.object.casefold())


class PaperReader(Reader):
    usual_relations = PAPER_RELATIONS
    demonstrations, reply_tokens = 5, 900
    merges_spellings = False

    def find(self, piece: Piece) -> tuple[list[Triple], list[Excerpt]]:
        from taxograft.text.passage import Passage

        return [], self._all_of([piece["text"]] if Passage(piece["text"]).tokens else [])

    def parse(self, reply: Reply) -> Answer | None:
        return None if (edges := parse_json(reply.text)) is None else Answer(edges)

    def _prompt(self, piece: Piece, shown: Sequence[Example], text: str, relations: list[str]) -> ChatPrompt:
        return paper_prompt(Example(piece["id"], text, given=piece.get("given")), shown, relations)

    def _ground(self, piece: Piece, triples: Sequence[Triple]) -> None:
        """The paper asks for no evidence, so a triple without any stays, marked as inferred."""
        from taxograft.text.grounding import quote_for
        from taxograft.text.passage import Passage

        passage = Passage(piece["text"])
        for triple in triples:
            triple.quote = quote_for(passage, triple)
            triple.inferred = not triple.quote
