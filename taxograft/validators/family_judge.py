"""A strong model's verdicts on all of a parent's candidates at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import LanguageModel
from taxograft.prompts.briefing import Briefing, described
from taxograft.prompts.editing import Verdict, Verdicts, family_verdicts
from taxograft.prompts.replies import concept_named, read_reply
from taxograft.taxonomy import Evidence, Reason, Taxonomy, proposal_id
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.validators.protocol import Assessment, Candidate

Entry = TypeVar("Entry")

TOKENS_A_NAME = 150
_NEAREST = 4
_MOST_NAMES = 20
_WINDOW_A_NAME = 600
_OBJECTIONS = {"attribute": Reason.ATTRIBUTE, "needless": Reason.NEEDLESS}


class FamilyJudge:
    def __init__(self, model: LanguageModel, briefing: Briefing, index: ConceptIndex | None) -> None:
        """Without an index, the model is not shown each name's nearest concepts."""
        self._model = model
        self._briefing = briefing
        self._index = index

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        nearest = self._nearest(taxonomy, candidates)
        by_parent, by_name = defaultdict(list), defaultdict(list)
        for candidate in dict.fromkeys(candidates):
            by_parent[candidate.parent].append(candidate)
            by_name[name_key(candidate.label)].append(candidate.parent)
        families = [part for family in by_parent.values() for part in in_calls(family, self._model)]
        prompts = [
            family_verdicts(
                self._briefing.overview,
                self._briefing.family(taxonomy, family[0].parent),
                [_entry(taxonomy, c, nearest[c], by_name[name_key(c.label)]) for c in family],
            )
            for family in families
        ]
        room = TOKENS_A_NAME * (_names_a_call(self._model) + 1)
        found = {}
        for family, reply in zip(families, self._model.chat(prompts, max_tokens=room), strict=True):
            answer = read_reply(reply, Verdicts)
            verdicts = {exact_key(verdict.name): verdict for verdict in (answer.verdicts if answer else ())}
            for candidate in family:
                if verdict := verdicts.get(exact_key(candidate.label)):
                    found[candidate] = self._assessment(taxonomy, candidate, family, verdict)
                else:
                    shown = " ".join(reply.text.split())[:120]
                    found[candidate] = Assessment(0.0, Reason.UNREADABLE_VERDICT, shown, error=reply.error)
                found[candidate].nearest = taxonomy.labels(
                    id for id in nearest[candidate] if id in self._briefing.seed
                )[:3]
        return [found[candidate] for candidate in candidates]

    def _nearest(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> dict[Candidate, list[str]]:
        labels = [candidate.label for candidate in candidates]
        lists = self._index.nearest(labels, _NEAREST) if self._index else [[] for _ in labels]
        return {
            c: list(
                dict.fromkeys(
                    [*taxonomy.named(c.label)[:_NEAREST], *(n.id for n in near if n.id in taxonomy)]
                )
            )
            for c, near in zip(candidates, lists, strict=True)
        }

    def _assessment(
        self, taxonomy: Taxonomy, candidate: Candidate, family: Sequence[Candidate], verdict: Verdict
    ) -> Assessment:
        sure, reason = share(verdict.confidence), " ".join(verdict.reason.split())[:300]
        found = Assessment(sure, evidence=[Evidence("judgement", self._model.name, reason)])
        other = concept_named(taxonomy, verdict.concept or "", candidate.parent)
        if verdict.verdict == "keep" or (verdict.verdict == "elsewhere" and other == candidate.parent):
            return found
        # Confidence in an objection counts against the edge.
        found.score, found.details, found.signals = 1 - sure, reason, {"judge": sure}
        if verdict.verdict == "elsewhere":
            found.objection, found.belongs_under = Reason.BELONGS_ELSEWHERE, other
            found.details = f"under {taxonomy.path_text(other)}" if other else reason
        elif verdict.verdict == "same":
            last = (verdict.concept or "").rpartition(" > ")[2]
            peer = next((c for c in family if c != candidate and exact_key(c.label) == exact_key(last)), None)
            found.objection, found.details = Reason.SYNONYM, f"of {last}" if last else reason
            found.duplicate_of = proposal_id(peer.parent, peer.label) if peer else other
        else:
            found.objection = _OBJECTIONS[verdict.verdict]
        return found


def in_calls(entries: Sequence[Entry], model: LanguageModel) -> Iterator[Sequence[Entry]]:
    """As many as one prompt and its reply have room for."""
    size = _names_a_call(model)
    return (entries[start : start + size] for start in range(0, len(entries), size))


def _names_a_call(model: LanguageModel) -> int:
    return max(1, min(_MOST_NAMES, model.window // _WINDOW_A_NAME))


def share(confidence: float) -> float:
    """Some models give a percentage."""
    return min(1.0, max(0.0, confidence / 100 if confidence > 1 else confidence))


def _entry(taxonomy: Taxonomy, candidate: Candidate, nearest: Sequence[str], parents: Sequence[str]) -> str:
    def place(id: str) -> str:
        return described(taxonomy, id, " > ".join(taxonomy.path_labels(id)[-3:]))

    notes = {
        "nearest existing": map(place, nearest),
        "also suggested under": [taxonomy.path_text(id) for id in parents if id != candidate.parent][:3],
        "evidence": candidate.evidence,
    }
    lines = (f"\n   {title}: {text}" for title, parts in notes.items() if (text := "; ".join(parts)))
    return candidate.label + "".join(lines)
