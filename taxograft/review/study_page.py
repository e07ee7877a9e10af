"""The page on which one reviewer answers a blind study."""

import random
from typing import Any

from taxograft.errors import InputError
from taxograft.review.server import LocalServer, reads, writes
from taxograft.review.study import CRITERIA, Study
from taxograft.workspace.answers import clean_label


class StudyPage:
    def __init__(self, study: Study, reviewer: str) -> None:
        if not reviewer.strip():
            raise InputError("Give the reviewer a name.")
        self._study = study
        known = {name.casefold(): name for name in study.reviewers()}
        # "Ann" and "ann" are one person, who must not vote twice.
        self.reviewer = known.get(clean_label(reviewer).casefold(), clean_label(reviewer))

    def server(self, port: int = 0) -> LocalServer:
        return LocalServer(
            "study", [reads("/api/state", self.state), writes("/api/answer", self.answer)], port
        )

    def state(self) -> dict[str, Any]:
        """The cases in this reviewer's own order, with no trace of the systems or of others' answers."""
        answers = self._study.answers()
        order = random.Random(self.reviewer)

        def concept(id: str, label: str) -> dict[str, Any]:
            votes = {name: answers.get((id, name), {}) for name in CRITERIA}
            own = {name: given[self.reviewer] for name, given in votes.items() if self.reviewer in given}
            return {"id": id, "label": label, "answers": own}

        cases = [
            {
                "path": case.path,
                "children": case.children,
                "hidden": case.hidden,
                "criteria": case.criteria,
                "concepts": [
                    concept(*pair) for pair in order.sample(list(case.concepts.items()), len(case.concepts))
                ],
            }
            for case in order.sample(self._study.cases, len(self._study.cases))
        ]
        return {"reviewer": self.reviewer, "criteria": CRITERIA, "cases": cases}

    def answer(self, given: dict[str, Any]) -> dict[str, Any]:
        self._study.record(self.reviewer, given.get("concept"), given.get("criterion"), given.get("yes"))
        return {}
