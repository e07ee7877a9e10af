"""What was written: the id that each proposal got."""

from collections.abc import Collection, Mapping
from pathlib import Path

from taxograft.formats.changes import GivenIds
from taxograft.formats.source import Change, Source
from taxograft.workspace.entries import Entry
from taxograft.workspace.event_log import EventLog
from taxograft.workspace.store import Store


def record_write(
    store: Store,
    source: Source,
    change: Change,
    out: Path | None,
    entries: Collection[Entry] = (),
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
    new = {p: (id, change.new[id], grown.label(id)) for p, id in change.ids.items() if id in change.new}
    payload = {
        "snapshot": snapshot,
        "source": store.relative(source.path),
        "source_saved": source.path.stat().st_mtime_ns if source.path.exists() else None,
        "added": [*new, *(synonyms or ())],
        "in_place": in_place,
        "preview": preview and not in_place,
        "scheme": _scheme(source),
        "new": new,
        "present": {p: (id, grown.label(id)) for p, id in (present | dict(synonyms or {})).items()},
        "removed": {
            e.id: (was.id, was.label, was.snapshot, e.written_at)
            for e in earlier
            if e.removed and (was := e.written)
        },
        "unsure": {
            e.id: (was.id, was.label, was.snapshot, e.written_at) for e in entries if (was := e.unsure)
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


def _scheme(source: Source) -> str:
    """A converted file has the same record, but ids of another kind."""
    return f"{source.identity} in {source.path.suffix.lower()}"
