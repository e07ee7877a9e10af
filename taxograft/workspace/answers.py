"""What a reviewer may ask for, from the page, a sheet or an agent."""

import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from taxograft.errors import InputError

MAX_LABEL_LENGTH = 500
MAX_TEXT_LENGTH = 30_000
Action = Literal["accept", "reject", "rename", "move", "synonym", "undo", "add", "keep", "take"]


def clean_label(text: str) -> str:
    label = " ".join(text.split())
    if not 0 < len(label) <= MAX_LABEL_LENGTH:
        raise InputError(f"A label needs 1 to {MAX_LABEL_LENGTH} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" for letter in label):
        raise InputError(f"The label {label!a} holds a control character. Remove it.")
    return label


class DecisionRequest(BaseModel):
    """One decision. Renaming or moving accepts too; "undo" makes the proposal undecided again.

    "add" makes a concept of the reviewer's own, or with `synonym_of` a synonym. A conflict is settled by any
    decision, or with "keep" for the earlier one and "take" for the one that contests it.
    """

    model_config = ConfigDict(extra="forbid", strict=True)

    id: str = ""
    decision: Action
    label: Annotated[str, AfterValidator(clean_label)] | None = None
    parent: str | None = None
    """A proposal's id, or a concept's id, label or path."""
    synonym_of: str | None = None
    texts: dict[str, Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]] = {}
    """By field, such as "definition", "synonyms" or "label_es". An empty one removes what the field holds."""
    seen: int | None = None
    """By default the answer's."""

    @model_validator(mode="after")
    def _has_its_argument(self) -> Self:
        own = ["label", "synonym_of" if self.synonym_of else "parent"]
        arguments = {"rename": ["id", "label"], "move": ["id", "parent"], "synonym": ["id", "synonym_of"]}
        for needed in (arguments | {"add": own}).get(self.decision, ["id"]):
            if not getattr(self, needed):
                raise ValueError(f'"{self.decision}" needs "{needed}"')
        if self.synonym_of and self.decision not in ("synonym", "add"):
            raise ValueError('"synonym_of" goes with the decision "synonym"')
        if self.texts and (self.synonym_of or self.decision not in ("accept", "rename", "move", "add")):
            raise ValueError('"texts" go with accepting a concept')
        return self


class Answer(BaseModel):
    """Decisions that are made, and undone, together."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    decisions: list[DecisionRequest] = []
    accept_above: float | None = Field(None, ge=0, le=1)
    seen: int | None = None
    """The version of the log that the reviewer saw; by default the newest."""
    became: dict[str, str | None] = {}
    """For a concept that cannot be found, the one that it is now; None if it was deleted."""

    @classmethod
    def parse(cls, given: Any) -> Self:
        """From an object, or from a bare list of decisions."""
        try:
            return cls.model_validate({"decisions": given} if isinstance(given, list) else given)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "the decisions"
            cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
            if isinstance(ours := problem.get("ctx", {}).get("error"), InputError):
                raise ours from None
            raise InputError(f"Cannot use {where}: {cause}.") from None
