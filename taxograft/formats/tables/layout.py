"""One way to read a table."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property

from taxograft.formats.builder import Builder
from taxograft.formats.source import Change, Identity
from taxograft.formats.tables.columns import DETAILS, Column, Columns

Filler = Callable[[str], object]
"""From a new concept's id, its cell in one column."""
NAMED, UNNAMED = 0.85, 0.65
"""The most that a reading scores with and without the header's support. A column called parent scores 1."""
_SAME_ROLE = {"child": "label", "parent_id": "parent", "code": "id"}


def share(facts: Iterable[object], default: float = 0) -> float:
    truths = list(map(bool, facts))
    return sum(truths) / len(truths) if truths else default


class Layout(ABC):
    kind: str
    identity: Identity = "id"

    def __init__(self, table: Columns, **roles: Column | None) -> None:
        self.table = table
        self.roles = {role: column for role, column in roles.items() if column}
        self.levels: list[Column] = []
        self.score = 0.0
        """How well it explains the table, from 0 to 1."""
        self.row_of: dict[str, int] = {}
        """For each concept that has a row, its place among the cells."""

    def scoring(self, score: float) -> "Layout":
        self.score = score
        return self

    @cached_property
    def found(self) -> Builder:
        self._read(found := Builder())
        return found

    def follows_options(self) -> bool:
        table = self.table
        ours = {(_SAME_ROLE.get(role, role), column) for role, column in self.roles.items()}
        wanted = {(_SAME_ROLE.get(role, role), c) for role, c in table.given.items() if role not in DETAILS}
        is_coded = (
            "code" in self.roles
            or "code" not in table.given
            or bool(table.given.keys() & {"parent", "parent_id"})
        )
        return wanted <= ours and is_coded and self.levels[: len(table.given_levels)] == table.given_levels

    def options(self) -> str:
        """Those that ask for this reading."""
        names = [column.name for column in self.table.all]

        def name(column: Column) -> str:
            return (
                column.name
                if names.count(column.name) == 1 and "," not in column.name
                else str(column.index + 1)
            )

        options = [f"levels={','.join(map(name, self.levels))}"] if self.levels else []
        options += (f"{role}={name(column)}" for role, column in self.roles.items() if role != "depth")
        return " ".join(f"--column {shlex.quote(option)}" for option in options)

    @abstractmethod
    def _read(self, found: Builder) -> None: ...

    @abstractmethod
    def fillers(self, change: Change) -> dict[Column, Filler]:
        """For the columns that give a new concept its name and place."""
