"""What was written: the id that each proposal got, and which output a file descends from."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from taxograft.formats.changes import GivenIds
from taxograft.formats.source import Change, Source
from taxograft.taxonomy import Taxonomy
from taxograft.workspace.entries import Entry
from taxograft.workspace.event_log import EventLog, Reference, Step
from taxograft.workspace.store import Store


def record_write(
    store: Store,
    source: Source,
    change: Change,
    out: Path | None,
    entries: Iterable[Entry] = (),
    synonyms: Mapping[str, str] | None = None,
    *,
    preview: bool = False,
) -> None:
    """`out` is None for a download or an export. `synonyms` has the concept of each proposal that became one.

    A preview holds undecided proposals. Its ids bind nobody, unless it replaced its source.
    """
    grown, snapshot = change.taxonomy, store.keep_snapshot(change.taxonomy)
    place = store.relative(out) if out else ""
    in_place = place == store.relative(source.path)
    earlier = [entry for entry in entries if entry.written or (entry.decision and entry.in_file_as)]
    present = {entry.id: entry.in_file_as for entry in earlier if entry.in_file_as} | change.ids
    payload = {
        "snapshot": snapshot,
        "in_place": in_place,
        "preview": preview and not in_place,
        "scheme": _scheme(source),
        "new": {p: (id, change.new[id], grown.label(id)) for p, id in change.ids.items() if id in change.new},
        "present": {p: (id, grown.label(id)) for p, id in (present | dict(synonyms or {})).items()},
        "removed": {
            e.id: (was.id, was.label, was.snapshot) for e in earlier if e.removed and (was := e.written)
        },
    }
    EventLog(store).append("write", place, payload)


def given_ids(log: EventLog, source: Source, entries: Mapping[str, Entry]) -> GivenIds:
    given = GivenIds()
    for write in log.steps("write"):
        if not write.payload["preview"] and write.payload["scheme"] == _scheme(source):
            for proposal, (id, parent, _) in write.payload["new"].items():
                twin = entries[proposal].twin_of if proposal in entries else None
                given.by_addition[twin or proposal] = id, parent
                given.all.add(id)
    return given


def ancestor(writes: Sequence[Step], taxonomy: Taxonomy, place: str | None) -> Step | None:
    """The last write that the file descends from: it was written there, or has what only that write added.

    Where the file's `place` is not known, it is taken for the one that was written in place.
    """
    found = None
    for write in writes:
        if write.payload["in_place"] if place is None else write.place == place:
            found = write
        elif not write.payload["preview"]:
            # An output that was written over another may have been copied at either time.
            known = found.payload["present"] if found and found.place != write.place else ()
            new = (concept for proposal, concept in write.payload["new"].items() if proposal not in known)
            if any(id in taxonomy and taxonomy.label(id) == label for id, _, label in new):
                found = write
    return found


def written_by(write: Step) -> dict[str, Reference]:
    """The concept that each proposal became, in this write or in one that it descends from."""
    present = {
        p: Reference(id, label, write.payload["snapshot"])
        for p, (id, label) in write.payload["present"].items()
    }
    return {p: Reference(*concept) for p, concept in write.payload["removed"].items()} | present


def _scheme(source: Source) -> str:
    """A converted file has the same record, but ids of another kind."""
    return f"{source.identity} in {source.path.suffix.lower()}"
