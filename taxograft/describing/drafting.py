"""Have a model draft what terms lack, and keep the drafts that pass the checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from taxograft.describing.checks import Checks
from taxograft.describing.quoting import quoted_definition
from taxograft.formats.builder import clean
from taxograft.models.cached import never_failing_from_cache
from taxograft.models.protocol import ChatPrompt, LanguageModel, Reply
from taxograft.prompts.describing import Entries, Term, drafts
from taxograft.prompts.replies import read_reply
from taxograft.taxonomy.details import DEFINITION, SYNONYMS, Detail, Field
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.taxonomy.neighbours import Neighbours

_TOO_WEAK = "only a strong model drafts"
_UNSURE = "the model was unsure"
_MOST_TERMS = 15
_EXAMPLES_A_TERM = 2
_MOST_EXAMPLES = 12
_MOST_SYNONYMS = 3
_TOKENS = {"definition": 160}
_NAME_TOKENS = 50


@dataclass
class Drafted:
    details: list[Detail] = field(default_factory=list)
    left_empty: dict[Field, str] = field(default_factory=dict)
    """With the reason."""
    error: str = ""


class Drafter:
    def __init__(self, neighbours: Neighbours, model: LanguageModel | None, guidance: str = "") -> None:
        """Without a model, only a definition that a document states is found."""
        self._neighbours = neighbours
        self._model = model
        self._guidance = guidance
        self.checks = Checks(neighbours.taxonomy)

    def draft(self, terms: Sequence[Term]) -> list[Drafted]:
        for term in terms:
            self.checks.claim(term.label, term.has)
        if self._model:
            groups = never_failing_from_cache(
                self._ask, list(self._groups(terms)), lambda group: group[0].error
            )
            found = [drafted for group in groups for drafted in group]
        else:
            found = [
                Drafted(
                    quoted_definition(t) if DEFINITION in t.wanted else [], dict.fromkeys(t.wanted, _TOO_WEAK)
                )
                for t in terms
            ]
        return [self._checked(term, drafted) for term, drafted in zip(terms, found, strict=True)]

    @property
    def _name(self) -> str:
        """It goes into the user's file, so without the folders of their machine."""
        assert self._model
        return re.sub(r"(?<=:).*[/\\](?=.)", "", self._model.name)

    def _groups(self, terms: Sequence[Term]) -> Iterator[list[Term]]:
        """As many to a call as the model has room for."""
        assert self._model
        group: list[Term] = []
        for term in terms:
            more = [*group, term]
            tokens = _reply_tokens(more)
            fits = tokens <= self._model.reply_limit and self._prompt(more).fits(self._model, tokens)
            if group and (len(more) > _MOST_TERMS or not fits):
                yield group
                more = [term]
            group = more
        yield from [group] * bool(group)

    def _prompt(self, terms: Sequence[Term]) -> ChatPrompt:
        nearest = (self._neighbours.nearest(term.anchor, term.label, _EXAMPLES_A_TERM) for term in terms)
        by_rank = sorted(
            (rank, number, id) for number, ids in enumerate(nearest) for rank, id in enumerate(ids)
        )
        examples = list(dict.fromkeys(id for _, _, id in by_rank))[:_MOST_EXAMPLES]
        return drafts(self._neighbours.taxonomy, terms, examples, self._guidance)

    def _ask(self, groups: list[list[Term]]) -> list[list[Drafted]]:
        assert self._model
        tokens = min(max(map(_reply_tokens, groups), default=0), self._model.reply_limit)
        replies = self._model.chat([self._prompt(group) for group in groups], max_tokens=tokens)
        return [self._read(group, reply) for group, reply in zip(groups, replies, strict=True)]

    def _read(self, terms: Sequence[Term], reply: Reply) -> list[Drafted]:
        if (answer := read_reply(reply, Entries)) is None:
            error = reply.error or "its reply could not be read"
            return [Drafted([], dict.fromkeys(t.wanted, f"the model failed ({error})"), error) for t in terms]
        entries, found = list(answer.entries), []
        for term in terms:
            entry = next((entry for entry in entries if name_key(entry.term) == name_key(term.label)), None)
            if entry:
                entries.remove(entry)
            wanted = {str(field): field for field in term.wanted}
            texts = [
                (wanted[t.field], clean(t.text)) for t in (entry.texts if entry else ()) if t.field in wanted
            ]
            details = [Detail(field.kind, text, field.language, self._name) for field, text in texts if text]
            found.append(Drafted(details, dict.fromkeys(term.wanted, _UNSURE)))
        return found

    def _checked(self, term: Term, drafted: Drafted) -> Drafted:
        kept: list[Detail] = []
        empty = dict(drafted.left_empty)
        labels = {d.language: d.text for d in (*drafted.details, *term.has) if d.kind == "label"} | {
            "": term.label
        }
        for draft in dict.fromkeys(drafted.details):
            room = _MOST_SYNONYMS if draft.field.is_list else 1
            repeats = draft.field == SYNONYMS and exact_key(draft.text) == exact_key(term.label)
            if repeats or sum(other.field == draft.field for other in kept) == room:
                continue
            if draft.kind == "source":
                kept += [draft] * bool(kept)
                continue
            if flaw := self.checks.flaw(term, draft, labels.get(draft.language, "")):
                empty[draft.field] = f"the draft {flaw}"
                continue
            kept.append(draft)
        self.checks.claim(term.label, kept)
        # To have no synonym is no lack.
        filled = {SYNONYMS, *(draft.field for draft in kept)}
        return Drafted(
            kept, {field: why for field, why in empty.items() if field not in filled}, drafted.error
        )


def _reply_tokens(terms: Sequence[Term]) -> int:
    return sum(_NAME_TOKENS + sum(_TOKENS.get(f.kind, _NAME_TOKENS) for f in term.wanted) for term in terms)
