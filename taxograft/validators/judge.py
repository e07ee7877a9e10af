"""A language model's verdict on each candidate (ReLTEx, appendix A.2)."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field, ValidationError

from taxograft.models.protocol import ChatPrompt, LanguageModel, Reply
from taxograft.prompts.context import Context, context_of, fitted
from taxograft.prompts.judging import judge_prompt
from taxograft.taxonomy import Evidence, Reason, Taxonomy
from taxograft.validators.protocol import Assessment, Candidate

_REPLY_TOKENS = 160


class _Verdict(BaseModel):
    accept: bool
    is_type_of_parent: bool
    is_redundant: bool
    confidence: float = Field(ge=0, le=1)
    reason: str


class Judge:
    def __init__(self, model: LanguageModel, guidance: str = "") -> None:
        self._model = model
        self._guidance = guidance

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        prompts = [self._prompt(context_of(taxonomy, c.parent), c.label) for c in candidates]
        return [
            _assessment(reply, self._model.name)
            for reply in self._model.chat(prompts, max_tokens=_REPLY_TOKENS)
        ]

    def _prompt(self, context: Context, label: str) -> ChatPrompt:
        def fits(context: Context) -> bool:
            return judge_prompt(context, label, self._guidance).fits(self._model, _REPLY_TOKENS)

        return judge_prompt(fitted(context, fits), label, self._guidance)


def _assessment(reply: Reply, by: str) -> Assessment:
    if reply.error:
        return Assessment(0.0, error=reply.error)
    found = re.search(r"\{.*\}", reply.text, re.DOTALL)
    try:
        verdict = _Verdict.model_validate_json(found.group() if found else "")
    except ValidationError:
        return Assessment(0.0, Reason.UNREADABLE_VERDICT, " ".join(reply.text.split())[:120])
    evidence = [Evidence("judgement", by, verdict.reason)]
    if verdict.accept and verdict.is_type_of_parent and not verdict.is_redundant:
        return Assessment(verdict.confidence, evidence=evidence)
    reason = Reason.JUDGED_REDUNDANT if verdict.is_redundant else Reason.JUDGED_NO_CHILD
    # Confidence in a refusal counts against the edge.
    return Assessment(1 - verdict.confidence, reason, verdict.reason, evidence=evidence)
