"""Find the column that holds each row's parent."""

import re
from collections.abc import Iterator

from taxograft.formats.roles import means_no_parent, rank_of
from taxograft.formats.tables.columns import Column, Columns
from taxograft.formats.tables.layout import UNNAMED, Layout, share
from taxograft.formats.tables.links import Edges, ParentIds, bare_number
from taxograft.formats.tables.places import parent_paths


def named_links(table: Columns) -> Iterator[Layout]:
    parents = table.called("parent_id", "parent")
    for parent in [column for column in parents if column.is_given][:1] or parents:
        label = table.label(parent)
        if layout := (label and parent_paths(table, parent, label)) or _linked(table, parent, label):
            yield layout
            if layout.score == 1:
                return


def _linked(table: Columns, parent: Column, label: Column | None) -> Layout | None:
    """With the ids that the parents refer to, if the table has any."""
    ids = [c for c in table.used if c not in (parent, label) and (c.role in ("id", "code") or c.is_unique)]
    ids = [c for c in ids if c.is_given] or ([] if "child" in table.given else ids)
    id = max(ids, key=lambda c: (_resolved(parent, c), c is table.id(), c.role == "id"), default=None)
    by_id, by_name = _resolved(parent, id), _resolved(parent, label)
    # A parent without a row is still a concept if it has a name.
    implied = 0.7 + 0.3 * max(by_id, by_name)
    if id and label and (by_id > by_name or id.role in ("id", "code")):
        others = (c for c in table.called("parent") if c is not parent)
        names = next((c for c in others if c.is_given or _translates(c, parent)), None)
        roles = {"parent": parent}
        if parent.role == "parent_id" or (by_id > by_name and not names):
            roles = {"parent_id": parent} | ({"parent": names} if names else {})
        has_names = len(roles) > 1 or ("parent" in roles and parent.words > 0.5)
        fit = implied if has_names else (0.5 + 0.5 * by_id) * bool(by_id or by_name)
        layout: Layout = ParentIds(table, id=id, label=label, **roles)
    elif label := label or id:
        # Addresses are poor names, and numbers are hardly the parents of words.
        is_mismatch = not by_name and label.words == 1 and parent.words <= 0.5 and not parent.is_given
        fit = 0 if is_mismatch else implied * (0.5 if label.is_address and label is id else 1)
        layout = Edges(table, child=label, parent=parent)
    else:
        return None
    is_empty = all(map(means_no_parent, parent.values)) and not by_id and not by_name
    return layout.scoring(0.5 if is_empty else fit * min(1, 0.3 + label.filled))


def _resolved(parent: Column, key: Column | None) -> float:
    """The share of the parents that have a row."""
    if key is None:
        return 0
    mentions = {text for text in parent.some if text in key.values or not means_no_parent(text)}
    are_numbers = any(text[0].isdecimal() for text in mentions - key.values)
    numbers = set(map(bare_number, key.values)) if are_numbers else ()
    firsts = ((text, re.split(r"\s*[|;,]", text)[0].strip("'")) for text in mentions)
    return share(
        text in key.values or first in key.values or bare_number(first) in numbers for text, first in firsts
    )


def _translates(column: Column, other: Column) -> bool:
    """Whether it says the same in other words."""
    pairs = set(zip(column.cells[:5000], other.cells[:5000], strict=True))
    return len(pairs) <= min(len({b for _, b in pairs}), 2 * len({a for a, _ in pairs}))


def unnamed_links(table: Columns) -> Iterator[Layout]:
    """Any column may hold the parents, if its values are those of another."""
    texts = [column for column in table.used if column.words >= 0.5]
    is_pair = len(table.used) == 2 or (len(table.used) == 3 and len(texts) == 2 and table.header.row is None)
    for parent in (c for c in table.used if c.role in (None, "id", "label", "path") and not c.is_given):
        label = table.label(parent) or next((c for c in table.used if is_pair and c is not parent), None)
        if label is None or label.role == "id":
            continue
        if by_path := parent_paths(table, parent, label):
            yield by_path
        for id in table.used if len(parent.values) < table.size else ():
            if id not in (parent, label) and id.is_unique and (resolved := _resolved(parent, id)) >= 0.8:
                fit = resolved * label.words * _tree_likeness(id, parent)
                yield ParentIds(table, id=id, label=label, parent_id=parent).scoring(UNNAMED * fit)
        resolved, ratio = _resolved(parent, label), len(parent.values) / max(1, len(label.values))
        is_linked = share(a != b for a, b in zip(parent.cells, label.cells, strict=True)) > 0.8 and resolved
        if (parent.words < 0.5) == (label.words < 0.5) and (is_pair or (is_linked and resolved >= 0.5)):
            is_lower = (rank_of(parent.meaning) or "").startswith("sub")
            # Parents repeat, so theirs is the column with fewer names.
            fit = 0.75 + 0.25 * resolved if ratio <= (1 if is_linked else 0.75) and not is_lower else 0.3
            fit *= label.filled * (1 if is_linked else parent.filled)
            layout: Layout = Edges(table, child=label, parent=parent)
            if ids := [c for c in table.called("id") if c.is_unique and c is not parent]:
                layout = ParentIds(table, id=ids[0], label=label, parent=parent)
            yield layout.scoring(UNNAMED * fit)


def _tree_likeness(ids: Column, parents: Column) -> float:
    """Flags, ranks and counts are small numbers, as ids are. They make cycles, or no root, or one family."""
    above = {a: b for a, b in zip(ids.cells, parents.cells, strict=True) if a != b and b in ids.values}
    for _ in range(8):
        above = {id: above[parent] for id, parent in above.items() if parent in above}
    if above or parents.values <= {"0", "1"}:
        return 0.3
    has_roots = parents.filled < 1 or not parents.values <= ids.values
    return 1 if has_roots or not all(map(str.isdecimal, parents.values)) else 0.6
