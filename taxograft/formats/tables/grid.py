"""Rows of text cells, whatever file they are in."""

from dataclasses import dataclass, field
from typing import Protocol


@dataclass
class GridChange:
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    """New rows, each with the index of the old row that it follows and is styled after."""
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    """New values by row and column."""
    is_for_programs: bool = False
    """Whether a program takes the cells as they are, so that only a formula gets an apostrophe."""


class Grid(Protocol):
    name: str
    rows: list[list[str]]
    inserts_in_place: bool
    """If not, new rows go below the last."""

    def line_of(self, row: int) -> int: ...

    def check_extendable(self) -> None: ...

    def changed(self, change: GridChange, notes: list[str]) -> bytes: ...
