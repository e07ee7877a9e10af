"""What the owner decided in earlier reviews, in words for a model."""

from itertools import islice

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.event_log import EventLog
from taxograft.workspace.store import Store

_MOST_OF_EACH_KIND = 15


def precedents(store: Store, taxonomy: Taxonomy) -> list[str]:
    """The latest of each kind, so that many acceptances do not crowd out the corrections."""
    if not EventLog(store).current():
        return []
    board = Board(store, taxonomy)
    decided = [entry for entry in reversed(board.entries.values()) if entry.decision]
    kinds = ((e for e in decided if e.state == state) for state in ("rejected", "synonym", "accepted"))
    return [_in_words(board, entry) for entries in kinds for entry in islice(entries, _MOST_OF_EACH_KIND)]


def _in_words(board: Board, entry: Entry) -> str:
    proposed = PATH_SEPARATOR.join([*entry.proposal.path[-2:], entry.proposal.label])
    if entry.synonym_of:
        return f"{proposed}: only a synonym of {board.label(entry.synonym_of)}"
    final = PATH_SEPARATOR.join([*board.path(entry)[-2:], entry.label])
    return f"{proposed}: {entry.state}" + (
        f" as {final}" if entry.state == "accepted" and final != proposed else ""
    )
