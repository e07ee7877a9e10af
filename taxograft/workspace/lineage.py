"""Which outputs a file descends from, and so which proposals it has held."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from taxograft.taxonomy import Taxonomy
from taxograft.workspace.database import Database
from taxograft.workspace.event_log import Reference, Step
from taxograft.workspace.relocation import Locator, Relocation


@dataclass(frozen=True, slots=True)
class Written:
    concept: Reference
    """What the proposal became, or became a name of."""
    at: int
    """The write's number."""
    sure: bool = True
    """Otherwise it is unclear whether this file ever held it."""


def written_to(
    store: Database, path: Path | None, taxonomy: Taxonomy, writes: Sequence[Step], locator: Locator
) -> dict[str, Written]:
    """By proposal. Without its `path`, the file is taken for the one that was written in place."""
    place = store.relative(path) if path else None
    found = _ancestor(writes, taxonomy, place)
    written = _held(found) if found else {}
    since = [w for w in writes if w.number > (found.number if found else 0) and w.payload["source"] == place]
    # What a file was once seen to hold, it has held, whatever is left of that.
    for write in since if path else ():
        added = set(write.payload["added"])
        written = {p: was for p, was in written.items() if was.sure}
        written |= {p: was for p, was in _held(write).items() if p not in added}
    last = next(
        (w for w in reversed(since) if path and w.payload["added"] and not w.payload["preview"]), None
    )
    if path and last and path.stat().st_mtime_ns != last.payload["source_saved"]:
        is_moved = bool(last.place) and not (store.folder.resolve() / last.place).exists()
        if is_moved or _looks_stripped(taxonomy, last, locator.relocation(last.payload["snapshot"])):
            held = _held(last)
            written |= {p: replace(held[p], sure=False) for p in last.payload["added"]}
    # Whoever says what became of one of an output's concepts has taken that output over.
    taken_over = {old.snapshot for old, _ in locator.became}
    return written | {
        p: replace(was, sure=True) for p, was in written.items() if was.concept.snapshot in taken_over
    }


def _ancestor(writes: Sequence[Step], taxonomy: Taxonomy, place: str | None) -> Step | None:
    """The last write that the file descends from: it was written there, or has what only that write added."""
    found = None
    applied = {p for write in writes if not write.payload["preview"] for p in write.payload["new"]}
    for write in writes:
        # An output that was written over another may have been copied at either time.
        known = found.payload["present"] if found and found.place != write.place else ()
        is_preview = write.payload["preview"]
        there = [
            id in taxonomy and taxonomy.label(id) == label
            for p, (id, _, label) in write.payload["new"].items()
            if p not in known and not (is_preview and p in applied)
        ]
        # A name or two from a preview may well have been typed in by hand.
        needed = max(2, len(there) / 2) if is_preview else 1
        if sum(there) >= needed or (write.payload["in_place"] if place is None else write.place == place):
            found = write
    return found


def _held(write: Step) -> dict[str, Written]:
    """What the output holds, or one that it descends from did."""
    payload, at = write.payload, write.number
    return {
        **{p: Written(Reference(*was), when, False) for p, (*was, when) in payload["unsure"].items()},
        **{p: Written(Reference(*was), when) for p, (*was, when) in payload["removed"].items()},
        **{
            p: Written(Reference(id, label, payload["snapshot"]), at)
            for p, (id, label) in payload["present"].items()
        },
    }


def _looks_stripped(taxonomy: Taxonomy, write: Step, relocation: Relocation) -> bool:
    """Whether a source that has been saved since may be the output, with every addition deleted or renamed.

    It is the original only if it has edits elsewhere, and several additions would have left no trace.
    """
    output, added = relocation.before, write.payload["added"]
    new = {id: parent for id, parent, _ in write.payload["new"].values()}
    if any(map(relocation.find, new)):
        return True
    changed, places = {write.payload["present"][p][0] for p in added}, set(new.values())
    strangers = {concept.id for concept in taxonomy if concept.id in new or concept.id not in output}
    traces = sum(not places.isdisjoint(taxonomy.parents(id)) for id in strangers)
    places |= strangers
    has_other_edits = any(places.isdisjoint(taxonomy.parents(id)) for id in strangers) or any(
        c.id not in taxonomy
        or taxonomy[c.id] != c
        or set(taxonomy.parents(c.id)) != set(output.parents(c.id))
        for c in output
        if c.id not in changed
    )
    return not has_other_edits or len(added) - traces < 2
