"""Bring an items file up to date with its taxonomy."""

from dataclasses import dataclass, field

from taxograft.filing.holdings import Shelved
from taxograft.filing.stock import Stock
from taxograft.formats.items import ItemRow


@dataclass
class Refiling:
    moved: list[tuple[ItemRow, str, str]] = field(default_factory=list)
    """Each row with its old concept, if it had one, and its new one."""
    misfiled: list[tuple[ItemRow, str, str]] = field(default_factory=list)
    """Each row with its concept, and the one in another branch that it looks like."""
    unfiled: list[ItemRow] = field(default_factory=list)
    cells: dict[int, list[str]] = field(default_factory=dict)


def refiled(shelved: Shelved, stock: Stock) -> Refiling:
    """A row whose category is unclear is left as it is."""
    found = Refiling()
    unclear = {row.index for rows in shelved.unclear.values() for row in rows}
    for number, (holding, new) in enumerate(zip(stock.holdings, stock.refiled, strict=True)):
        old = holding.concept
        for row in map(shelved.file.rows.__getitem__, holding.rows):
            if row.index in unclear:
                continue
            if number in stock.strays:
                found.misfiled.append((row, old, stock.strays[number]))
            elif not new:
                found.unfiled.append(row)
            elif new != old:
                found.moved.append((row, old, new))
                cells = zip(shelved.columns, row.categories, strict=True)
                found.cells[row.index] = [column.written(new, like) for column, like in cells]
    for rows in (found.moved, found.misfiled):
        rows.sort(key=lambda entry: entry[0].index)
    return found
