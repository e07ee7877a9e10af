"""A proposal's details as they stand: what came with it, later drafts, and a reviewer's changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from taxograft.errors import InputError
from taxograft.formats.builder import clean
from taxograft.formats.details import field_named
from taxograft.formats.roles import split_list
from taxograft.taxonomy import Detail
from taxograft.taxonomy.details import details_from_json, overlaid
from taxograft.taxonomy.labels import name_key
from taxograft.workspace.entries import Entry
from taxograft.workspace.event_log import EventLog

Drafts = tuple[Sequence[str], tuple[Detail, ...]]
"""The labels from the root down to the proposal as they were then, and what was drafted for it."""


def record_drafts(log: EventLog, drafts: Mapping[str, Drafts]) -> None:
    payload = {
        id: [path, [d.to_json() for d in details]] for id, (path, details) in drafts.items() if details
    }
    if payload:
        log.append("drafts", "describe", payload)


def later_drafts(log: EventLog) -> dict[str, list[Drafts]]:
    found: dict[str, list[Drafts]] = {}
    for step in log.steps("drafts"):
        for id, (path, details) in step.payload.items():
            found.setdefault(id, []).append((path, details_from_json(details)))
    return found


def standing_details(entry: Entry, path: Sequence[str], later: Iterable[Drafts]) -> tuple[Detail, ...]:
    """Drafts lapse with the name that they were made for, and definitions also with the place."""
    proposal = entry.proposal
    details: tuple[Detail, ...] = ()
    drafters: dict[Detail, str] = {}
    for then, given in [([*proposal.path, proposal.label], proposal.details), *later]:
        renamed = name_key(then[-1]) != name_key(entry.label)
        moved = list(map(name_key, then[-3:-1])) != list(map(name_key, path[-2:]))
        kept = [d for d in given if not (d.drafted_by and (renamed or (moved and d.kind == "definition")))]
        details = overlaid(kept, details)
        drafters |= {replace(d, drafted_by=""): d.drafted_by for d in given}
    # A draft that a reviewer gives back word for word is still a model's text.
    edits = entry.decision.details if entry.decision else ()
    return overlaid(details, [replace(edit, drafted_by=drafters.get(edit, "")) for edit in edits])


def edits_of(texts: Mapping[str, str], language: str | None) -> Iterator[Detail]:
    """From texts by the names of their fields. An empty one removes what the field holds."""
    for name, text in texts.items():
        if (field := field_named(name, language)) is None:
            raise InputError(
                f'"{name}" is no field. Use definition, synonyms, label_TAG, definition_TAG or source.'
            )
        parts = (split_list(text) if field.is_list else [text]) or [""]
        yield from (Detail(field.kind, clean(part), field.language) for part in dict.fromkeys(parts))
