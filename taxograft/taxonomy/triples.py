"""What a document says: subject, relation and object, with the evidence."""

import re
from dataclasses import dataclass
from typing import Any

IS_A = "is-a"
INSTANCE_OF = "instance-of"
HIERARCHICAL = (IS_A, INSTANCE_OF)
DEFAULT_RELATIONS = (*HIERARCHICAL, "part-of", "made-of", "used-for", "causes", "produces", "located-in")

Edge = tuple[str, str, str]
"""Subject, relation, object."""


def relation_key(relation: str) -> str:
    """Equal for `part of`, `part_of`, `partOf` and `Part-Of`."""
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation).casefold()))


@dataclass(slots=True)
class Triple:
    subject: str
    relation: str
    object: str
    document: str = ""
    quote: str = ""
    """Copied from the document, character for character."""
    inferred: bool = False
    """No passage of the document states it, so it has no quote."""
    score: float = 0.5
    source: str = ""
    """What found it: "pattern", "linker" or "model"."""
    subject_id: str | None = None
    """The concept of the user's taxonomy that has this name."""
    object_id: str | None = None
    reason: str = ""
    """Why it was dropped; empty if it was kept."""

    @property
    def edge(self) -> Edge:
        return self.subject, self.relation, self.object

    @property
    def is_hierarchical(self) -> bool:
        return relation_key(self.relation) in HIERARCHICAL

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}
