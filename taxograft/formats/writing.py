"""Write a file with its additions, or convert it."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from taxograft.errors import InputError, TaxograftError
from taxograft.folders import cache_folder
from taxograft.formats.bad_file import BadFileError, naming
from taxograft.formats.changes import minter_for, plan
from taxograft.formats.conversion import converter_for, with_iris
from taxograft.formats.details import is_noted
from taxograft.formats.files import check_writable, read_bytes, write_atomically
from taxograft.formats.reading import parse
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.taxonomy import Addition, Concept, Detail, Taxonomy
from taxograft.taxonomy.details import Field, details_of, in_order, with_provenance


def check_output(source: Source, out: Path | str, id_range: str | None = None) -> None:
    """Raise now what `write` would raise about the target or the id range."""
    out = Path(out)
    check_writable(out)
    if not _same_format(source.path, out):
        converter_for(out)
    else:
        with naming(source.path):
            source.check_extendable()
    if id_range is not None and (minter := minter_for(source, id_range)):
        minter.mint(source.taxonomy.roots()[0], "concept")


def write(
    source: Source,
    additions: Sequence[Addition],
    out: Path | str,
    *,
    synonyms: Sequence[tuple[str, str]] = (),
    id_range: str | None = None,
) -> list[str]:
    """The source plus the additions, converted if `out` has another extension. Returns notes for the user."""
    if additions:
        check_output(source, out)
    return write_change(source, plan(source, additions, synonyms, id_range), Path(out))


def write_change(source: Source, change: Change, out: Path) -> list[str]:
    if not _same_format(source.path, out):
        if source.holds_more:
            change.notes.append(
                f"{source.path.name} says more than ids, names, definitions, sources, notations "
                "and parents; only those are converted."
            )
        keep_what_is_held(change, out.name, lambda field: field.kind != "match")
        taxonomy = with_iris(change.taxonomy, source.prefixes, out)
        has_ids = source.identity in ("id", "code")
        return change.notes + write_taxonomy(taxonomy, out, has_ids=has_ids, like=source.path)
    if change.synonyms and not source.holds_synonyms:
        lost = sum(map(len, change.synonyms.values()))
        change.notes.append(f"{out.name} has no place for synonyms, so {lost} were not written.")
        change.synonyms = {}
    keep_what_is_held(change, out.name, source.holds)
    data = source.given.data
    if change.new or change.synonyms:
        with naming(source.path):
            data = source.extended(change)
        _check_extension(replace(source.given, data=data), change, out)
    # By name first: another process may replace the file between two looks at it.
    if source.path.exists() and (
        out.resolve() == source.path.resolve() or (out.exists() and out.samefile(source.path))
    ):
        _write_in_place(source, out, data)
    else:
        write_atomically(out, data, source.path)
    return change.notes


def keep_what_is_held(change: Change, name: str, holds: Callable[[Field], bool]) -> None:
    """Leave the details that can be written, with their provenance, and name the others."""
    lost: Counter[Field] = Counter()
    for id, details in change.details.items():
        sourced = with_provenance([detail for detail in details if holds(detail.field)])
        lost.update({detail.field for detail in (*details, *sourced) if not holds(detail.field)})
        change.details[id] = [detail for detail in sourced if holds(detail.field)]
    if lost:
        fields = ", ".join(f"{field} ({lost[field]:,})" for field in in_order(lost))
        change.notes.append(f"{name} has no place for these, which were not written: {fields}.")


def _write_in_place(source: Source, path: Path, data: bytes) -> None:
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    with ExitStack() as held:
        # Writers that share a workspace take turns anyway, so a read-only cache is no reason to stop.
        with suppress(OSError):
            held.enter_context(FileLock(cache_folder("locks") / name, mode=0o600))
        if read_bytes(path) != source.given.data:
            raise InputError(
                f"{path} has changed since it was read, and is left as it is. Run the command again."
            )
        write_atomically(path, data)


def write_taxonomy(
    taxonomy: Taxonomy, out: Path | str, *, has_ids: bool = False, like: Path | None = None
) -> list[str]:
    """A new file in the format of its extension. Without `has_ids`, concepts are numbered afresh."""
    out = Path(out)
    notes: list[str] = []
    with naming(out):
        data = converter_for(out)(taxonomy, has_ids, notes)
    written = _read_back(GivenFile(out, data), out)
    if lost := {concept.label for concept in taxonomy} - {concept.label for concept in written}:
        raise _unfaithful(out, f'"{min(lost)}" would be lost')
    write_atomically(out, data, like)
    return notes


def _same_format(path: Path, other: Path) -> bool:
    first, second = (file.suffix.lower().replace(".yml", ".yaml") for file in (path, other))
    return first == second


def _read_back(given: GivenFile, out: Path) -> Taxonomy:
    try:
        return parse(given).taxonomy
    except BadFileError as error:
        raise _unfaithful(out, str(error).rstrip(".")) from None


def _check_extension(given: GivenFile, change: Change, out: Path) -> None:
    written, wanted = _read_back(given, out), change.taxonomy
    for concept in wanted:
        if (
            concept.id not in written
            or written.label(concept.id) != concept.label
            or set(written.parents(concept.id)) != set(wanted.parents(concept.id))
            or not set(change.synonyms.get(concept.id, ())) <= set(written[concept.id].synonyms)
            or not _says(written[concept.id], change.details.get(concept.id, ()))
        ):
            raise _unfaithful(out, f'"{concept.label}" would not be read back as it is meant')
    if len(written) != len(wanted):
        raise _unfaithful(out, f"it would hold {len(written)} concepts instead of {len(wanted)}")


def _says(concept: Concept, details: Sequence[Detail]) -> bool:
    """A reader may take a note such as "(exact)" off a name's end."""
    wanted = [detail.text for detail in details if detail.kind not in ("source", "match")]
    said = [concept.label, *(detail.text for detail in details_of(concept))] if wanted else []
    return all(text in said or is_noted(text) for text in wanted)


def _unfaithful(out: Path, cause: str) -> TaxograftError:
    return TaxograftError(
        f"Did not write {out}: {cause}. Give an output with another extension, such as .json."
    )
