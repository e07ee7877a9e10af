"""Runs, tabs, sheets, undo, hand edits and applies in any order, against a model of what the user meant.

Set HISTORIES for a longer run.
"""

import os
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import taxograft
from taxograft.errors import InputError
from taxograft.formats import read_rows
from taxograft.review.file_review import FileReview
from taxograft.taxonomy import Proposal, Reason
from taxograft.workspace.deciding import Answer, ConflictError, decide
from taxograft.workspace.decisions import Rejections
from taxograft.workspace.store import Store
from tests.review.scenes import record_run
from tests.review.test_sheet import fill

# Few choices, so that hands meet on the same proposals.
PICK, TAB = st.sampled_from([0, 0, 0, 1, 1, 2, 3, -1, -2]), st.sampled_from("ab")
SEED = {"Shop": None, "Tea": "Shop", "Jam": "Shop", "Green": "Tea", "Black": "Tea", "Plum": "Jam"}
SEED |= {f"Aisle {letter}": "Shop" for letter in "ABCDEFGH"}


@dataclass(eq=False)
class Thing:
    """A concept or a proposal, whatever it is called now."""

    name: str
    parent: "Thing | None"
    in_file_as: str | None = None
    deleted: bool = False
    id: str | None = None
    said: list = field(default_factory=list)

    def standing(self):
        """The opinions that nobody has knowingly overruled."""
        return [
            word.opinion
            for n, word in enumerate(self.said)
            if word.opinion
            and not any(word in later.knew or later.by == word.by for later in self.said[n + 1 :])
        ]

    def verdict(self):
        """None, "no", "conflict", or the label that it is accepted with."""
        opinions = set(self.standing())
        return "conflict" if len(opinions) > 1 else next(iter(opinions), None)

    def is_cut_off(self):
        return self.deleted or (not self.in_file_as and self.parent.is_cut_off())

    def is_refused(self):
        return not self.in_file_as and (self.standing()[:1] == ["no"] or self.parent.is_refused())


@dataclass(eq=False)
class Word:
    opinion: str | None
    by: str
    knew: set


@dataclass
class Sheet:
    path: Path
    knew: set
    rows: dict
    """For each thing, the label and decision that it was exported with."""
    changes: dict = field(default_factory=dict)
    applied: dict = field(default_factory=dict)


class History(RuleBasedStateMachine):
    @initialize(name=st.sampled_from(["shop.csv", "shop.txt"]))
    def begin(self, name):
        self.folder = Path(tempfile.mkdtemp())
        self.file, self.store = self.folder / name, Store(self.folder / "workspace")
        self.things, self.called = {}, {}
        for number, (label, parent) in enumerate(SEED.items(), 1):
            self.things[label] = Thing(label, self.things.get(parent), label, id=str(number))
        self.sheets, self.steps = [], {"a": [], "b": []}
        self.tabs = {tab: (0, set()) for tab in "ab"}
        self.save()
        self.run(1, 0)
        self.run(2, 0)
        self.export_for_two()

    def teardown(self):
        if hasattr(self, "folder"):
            shutil.rmtree(self.folder)

    def concepts(self):
        return [thing for thing in self.things.values() if thing.in_file_as]

    def open_things(self):
        return [thing for thing in self.things.values() if not thing.in_file_as and not thing.is_cut_off()]

    def words(self):
        return {word for thing in self.things.values() for word in thing.said}

    def new_label(self, thing):
        self.called[label := f"Name {len(self.called)}"] = thing
        return label

    def path(self, thing):
        return [*(self.path(thing.parent) if thing.parent else []), thing.in_file_as or thing.name]

    def save(self):
        if self.file.suffix == ".txt":
            lines = [" > ".join(self.path(thing)) for thing in self.concepts()]
        else:
            rows = (f"{t.id},{t.in_file_as},{t.parent.id if t.parent else ''}" for t in self.concepts())
            lines = ["id,label,parent", *rows]
        self.file.write_text("\n".join(lines) + "\n")

    def review(self):
        return FileReview(self.file, self.store)

    def entry(self, board, thing):
        (entry,) = (entry for entry in board.shown() if entry.proposal.label == thing.name)
        return entry

    @rule(pick=PICK, variant=st.integers(0, 1))
    def run(self, pick, variant):
        """Propose a name and one below it, as the engine would. Names come again in later runs."""
        taxonomy = taxograft.load(self.file)
        parent = (parents := [t for t in self.concepts() if "Aisle" not in t.name])[pick % len(parents)]
        parent_id, rejections, proposals = (
            taxonomy.resolve(parent.in_file_as),
            Rejections(self.store, taxonomy),
            [],
        )
        for level in (1, 2):
            name = f"{parent.name} {variant}"
            thing = self.things.setdefault(name, Thing(name, parent))
            if thing.in_file_as == name:
                break
            proposals.append(proposal := Proposal(parent_id, self.path(parent), name, 0.5, level=level))
            covered = rejections.covers(proposal)
            if thing.in_file_as or thing.deleted or thing.verdict() not in (None, name):
                assert covered
            if covered:
                assert thing.in_file_as or thing.deleted or thing.said or thing.is_refused()
                proposal.drop(Reason.DECIDED_BEFORE)
                break
            parent, parent_id = thing, proposal.id
        record_run(self.store, taxonomy, proposals)

    @invariant()
    def the_record_says_what_was_meant(self):
        board = self.review().board
        for thing in self.open_things():
            entry = self.entry(board, thing)
            accepted = entry.decision and entry.decision.state == "accepted"
            recorded = "conflict" if entry.conflict else entry.label if accepted else entry.decision and "no"
            assert recorded == thing.verdict()

    @rule(tab=TAB)
    def look(self, tab):
        self.tabs[tab] = self.review().board.log.version, self.words()

    @precondition(lambda self: self.open_things())
    @rule(tab=TAB, pick=PICK, action=st.sampled_from(["accept", "accept", "rename", "reject", "undo"]))
    def press(self, tab, pick, action):
        thing = (things := self.open_things())[pick % len(things)]
        board, (seen, knew) = self.review().board, self.tabs[tab]
        label = self.new_label(thing) if action == "rename" else thing.name
        opinion = {"reject": "no", "undo": None}.get(action, label)
        request = {"id": self.entry(board, thing).id, "decision": action} | (
            {"label": label} if opinion == label else {}
        )
        before, word = thing.standing(), Word(opinion, tab, knew)
        thing.said.append(word)
        overrules_unseen = any(other != opinion for other in thing.standing())
        try:
            recorded = decide(
                board, Answer.parse({"decisions": [request], "seen": seen}), place=f"page:{tab}"
            )
        except InputError as error:
            assert overrules_unseen if isinstance(error, ConflictError) else thing.parent.is_refused()
            recorded = 0
        else:
            assert not overrules_unseen and (recorded or set(before) == {opinion} - {None})
        self.steps[tab] += [(thing, word)] * recorded
        if not recorded:
            thing.said.remove(word)
        self.look(tab)

    @rule(tab=TAB)
    def undo(self, tab):
        assert bool(self.review().board.log.undo(f"page:{tab}")) == bool(self.steps[tab])
        if self.steps[tab]:
            thing, word = self.steps[tab].pop()
            thing.said.remove(word)

    @precondition(lambda self: len(self.sheets) < 6)
    @rule()
    def export_for_two(self):
        review, path = self.review(), self.folder / f"{len(self.sheets)}.csv"
        review.write_sheet(path)
        cells = {row[-2]: (row[1], row[2]) for row in read_rows(path)}
        rows = {thing: cells[self.entry(review.board, thing).id] for thing in self.open_things()}
        copy = Path(shutil.copy(path, self.folder / f"{len(self.sheets) + 1}.csv"))
        self.sheets += [Sheet(each, self.words(), rows) for each in (path, copy)]

    @precondition(lambda self: self.sheets)
    @rule(which=PICK, pick=PICK, word=st.sampled_from(["accept", "reject"]), then_apply=st.booleans())
    def write_in_sheet(self, which, pick, word, then_apply):
        sheet = self.sheets[which % len(self.sheets)]
        if rows := [thing for thing in self.open_things() if sheet.rows.get(thing, ("", word))[1] != word]:
            thing = rows[pick % len(rows)]
            fill(sheet.path, {sheet.rows[thing][0]: {"decision": word}})
            sheet.changes[thing] = "no" if word == "reject" else sheet.rows[thing][0]
        if then_apply:
            self.apply_sheet(which)

    @precondition(lambda self: self.sheets)
    @rule(which=PICK)
    def apply_sheet(self, which):
        """A row counts once, unless it is named as left out."""
        sheet = self.sheets[which % len(self.sheets)]
        result = taxograft.apply(self.file, sheet.path, workspace=self.store.folder)
        named = {item.label: item.reason for item in result.left_out if item.reason.startswith("row ")}
        for thing, opinion in sheet.changes.items():
            if reason := named.get(sheet.rows[thing][0]):
                is_old = "applied before" in reason and any(word.opinion == opinion for word in thing.said)
                assert is_old or thing.in_file_as or thing.is_cut_off() or thing.parent.is_refused(), reason
            elif sheet.applied.get(thing) != opinion:
                thing.said.append(Word(opinion, str(sheet.path), sheet.knew))
                sheet.applied[thing] = opinion
        self.apply("nowhere")

    @rule(where=st.sampled_from(["in place", "copied over", "beside", "nowhere"]))
    def apply(self, where):
        out = {"in place": self.file, "nowhere": None}.get(where, self.file.with_stem("out"))
        result = taxograft.apply(self.file, out=out, workspace=self.store.folder)
        labels = {thing: thing.in_file_as for thing in self.concepts()}
        for thing in self.open_things():
            if thing.parent in labels and thing.verdict() not in (None, "no", "conflict"):
                labels[thing] = thing.verdict()
        grown = taxograft.load(out) if out else result.taxonomy
        edges = sorted((concept.label, *grown.labels(grown.parents(concept.id))) for concept in grown)
        assert edges == sorted((label, *filter(None, [labels.get(t.parent)])) for t, label in labels.items())
        conflicts = {item.label for item in result.left_out if item.reason.startswith("conflict")}
        assert len(conflicts) >= sum(thing.verdict() == "conflict" for thing in self.open_things())
        for thing, label in labels.items() if out else ():
            if self.file.suffix == ".csv":
                id = grown.resolve(label)
                assert thing.id == id or (thing.id is None and id not in {t.id for t in self.things.values()})
                thing.id = id
            if where != "beside":
                thing.in_file_as = label
        if where == "copied over":
            shutil.copy(out, self.file)

    @rule(pick=PICK, delete=st.booleans())
    def edit_by_hand(self, pick, delete):
        """Then say what became of whatever cannot be found."""
        thing = (things := [t for t in self.concepts() if "Aisle" not in t.name])[pick % len(things)]
        if delete and all(other.parent is not thing for other in self.concepts()):
            thing.in_file_as, thing.deleted = None, True
        else:
            thing.in_file_as = self.new_label(thing)
        self.save()
        self.explain()

    def explain(self):
        board = self.review().board
        unsure = [
            self.known_as(entry.label) for entry in board.shown() if entry.unsure and not entry.conflict
        ]
        if unsure and not any(thing.in_file_as or thing.deleted for thing in unsure):
            taxograft.apply(self.file, workspace=self.store.folder, again=True)
            for thing in unsure:
                thing.said.append(Word(thing.verdict(), "bulk", self.words()))
            board.refresh()
        # What is in conflict too stays in question until that is settled.
        while lost := [
            each
            for each in board.lost()
            if (t := self.known_as(each.reference.label)).in_file_as or t.deleted
        ]:
            thing = self.known_as(lost[0].reference.label)
            assert self.file.suffix == ".txt" or thing.deleted or thing in unsure
            decide(board, Answer(became={lost[0].key: thing.in_file_as}), place="bulk")

    def known_as(self, label):
        return self.things.get(label) or self.called[label]


class TestHistory(History.TestCase):
    settings = settings(max_examples=int(os.environ.get("HISTORIES", 25)), stateful_step_count=40)
