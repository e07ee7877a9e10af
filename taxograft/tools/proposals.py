"""Tools that hand in concepts and show the review. Deciding and applying need the host's leave."""

import secrets
from pathlib import Path
from typing import Annotated, Any

from langchain_core.tools import BaseTool
from pydantic import BaseModel, Field

from taxograft.api.applying import apply
from taxograft.api.outputs import default_output
from taxograft.api.running import Job
from taxograft.errors import InputError
from taxograft.graph.suggest import suggest
from taxograft.review.file_review import FileReview
from taxograft.settings import ProposalSettings
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.tools.host import Host, as_tool
from taxograft.workspace.board import Board, Entry, State
from taxograft.workspace.deciding import Answer, ConflictError, DecisionRequest, decide
from taxograft.workspace.event_log import EventLog

_PAGE = 100
_Text = Annotated[str, Field(max_length=2000)]


class NewConcept(BaseModel):
    parent: _Text = Field(
        description='A concept or an earlier proposal, also of this list: a label, an id or "A > B".'
    )
    label: _Text
    definition: _Text = ""
    reason: _Text = Field(default="", description="Why the taxonomy needs it, for the owner to read.")


def make_propose_concepts(host: Host) -> BaseTool:
    def propose_concepts(taxonomy: str, concepts: list[NewConcept]) -> list[dict[str, Any]]:
        """Hand in your own ideas for new concepts. Those that pass await the owner's review.

        Args:
            taxonomy: The path of the taxonomy's file, which is not changed.
            concepts: The new concepts, parents before their children.
        """
        if not 0 < len(concepts) <= host.max_new:
            raise InputError(f"Propose 1 to {host.max_new} concepts in one call.")
        # The agent knows more than a small validator, so only a believed judge checks it further.
        unwanted = (
            "k",
            "max_new",
            *(() if host.settings.get("validator") == "family" else ("validator", "threshold")),
        )
        settings = {
            name: value for name, value in host.settings_of(ProposalSettings).items() if name not in unwanted
        }
        given = host.read(taxonomy)
        tree = given.taxonomy
        # Taken first, so that it covers no decision that the answer lacks.
        seen = EventLog(host.store_of(given.owner)).version
        listed = [one.model_dump() for one in concepts]
        inputs = {"taxonomy": given.source or tree, "concepts": listed, "settings": settings}
        output = Job(suggest, host.resources(), inputs).run()
        shown = ("id", "label", "verdict", "reason", "synonym_of", "decision")
        return [
            *(
                {"parent": PATH_SEPARATOR.join(p["path"])}
                | {n: p[n] for n in shown if p[n]}
                | ({"repeats": tree.path_text(p["duplicate_of"])} if p["duplicate_of"] in tree else {})
                | ({"seen": seen} if p["decision"] else {})
                for p in output["proposals"]
            ),
            *output["failures"],
        ]

    return as_tool(propose_concepts)


def make_list_proposals(host: Host) -> BaseTool:
    def list_proposals(taxonomy: str, state: State | None = None, skip: int = 0) -> dict[str, Any]:
        """List a taxonomy's proposals, with what the owner has decided of them.

        Args:
            taxonomy: The path of the taxonomy's file.
            state: Only those in this state. Leave out for all but the dropped.
            skip: Leave out so many, to see the next page.
        """
        board = _board(host, taxonomy)
        entries = [e for e in board.shown() if e.state == state or (state is None and e.state != "dropped")]
        page = entries[max(0, skip) :][:_PAGE]
        rest = max(0, len(entries) - max(0, skip) - _PAGE)
        return {
            "counts": board.counts(),
            "proposals": [_row(board, entry) for entry in page],
            "not_shown": rest,
        }

    return as_tool(list_proposals)


def make_decide_proposals(host: Host) -> BaseTool:
    host.require("can_decide")
    place = f"agent:{secrets.token_hex(4)}"

    def decide_proposals(taxonomy: str, decisions: list[DecisionRequest]) -> dict[str, Any]:
        """Record the owner's decisions on proposals. If one does not fit, none is recorded.

        Args:
            taxonomy: The path of the taxonomy's file, which is not changed.
            decisions: Each has an id; "rename" takes a label, "move" a parent, "synonym" synonym_of.
                To change another's decision, also give the "seen" that the proposal was listed with.
        """
        board = _board(host, taxonomy)
        answer = Answer.parse({"decisions": decisions, "seen": 0})
        try:
            changed = decide(board, answer, place=place)
        except ConflictError as error:
            raise InputError(f'{error} Give the "seen" that list_proposals shows for it.') from None
        return {"changed": changed, "counts": board.counts()}

    return as_tool(decide_proposals)


def make_apply_proposals(host: Host) -> BaseTool:
    host.require("can_apply")

    def apply_proposals(taxonomy: str) -> dict[str, Any]:
        """Write a copy of the taxonomy with the accepted proposals, beside it.

        Args:
            taxonomy: The path of the taxonomy's file, which is not changed.
        """
        path = _file(host, taxonomy)
        store = host.store_of(path)
        out = default_output(store, path, "reviewed", path.parent)
        applied = apply(path, out=out, workspace=store.folder, **_reading(host))
        return {
            "written": str(Path(taxonomy).with_name(out.name)),
            "added": [addition.label for addition in applied.additions],
            "left_out": list(map(str, applied.left_out)),
            "undecided": applied.undecided,
            "notes": applied.notes,
        }

    return as_tool(apply_proposals)


def _board(host: Host, taxonomy: str) -> Board:
    path = _file(host, taxonomy)
    return FileReview(path, host.store_of(path), **_reading(host)).board


def _file(host: Host, taxonomy: str) -> Path:
    """Checked first, so that no workspace is made for a mistyped name."""
    if not (path := host.access.path(taxonomy)).is_file():
        raise InputError(f'There is no file "{taxonomy}". Give the path of a taxonomy.')
    return path


def _reading(host: Host) -> dict[str, Any]:
    return host.run_settings().model_dump(include={"language", "columns", "encoding"})


def _row(board: Board, entry: Entry) -> dict[str, Any]:
    proposal = entry.proposal
    row = {"id": entry.id, "parent": PATH_SEPARATOR.join(board.path(entry)), "label": entry.label}
    more = {
        "state": entry.state,
        "conflict": entry.conflict,
        "seen": (entry.statements or entry.written) and board.log.version,
        "score": proposal.score and round(proposal.score, 2),
        "proposed_as": proposal.label != entry.label and proposal.label,
        "synonym_of": entry.synonym_of and board.label(entry.synonym_of),
        "dropped_for": proposal.reason,
        "made_by": proposal.made_by,
        "details": [detail.to_json() for detail in board.details(entry) if detail.text],
        "evidence": [found.text for found in proposal.evidence if found.text and found.kind != "runner-up"][
            :3
        ],
    }
    return row | {name: value for name, value in more.items() if value}
