import random
from contextlib import suppress

import pytest

from taxograft.errors import InputError
from taxograft.review.page_feed import Feed
from taxograft.workspace.deciding import Answer, decide
from tests.review.scenes import SHOP


@pytest.mark.parametrize("seed", range(4))
def test_tabs_that_ask_at_any_time_end_up_with_what_a_new_tab_gets(review, seed):
    choices, feed = random.Random(seed), Feed(review)
    tabs = [{"version": None, "entries": {}} for _ in range(3)]
    for _ in range(40):
        board, label = review.board, choices.choice(["Drones", "Earbuds", "Radios", "Speakers"])
        id, parent = choices.choices(list(board.entries), k=2)
        requests = [
            *({"id": id, "decision": decision} for decision in ("accept", "reject", "undo")),
            {"id": id, "decision": "rename", "label": label},
            {"id": id, "decision": "move", "parent": parent},
            {"decision": "add", "label": label, "parent": parent},
        ]
        if (chance := choices.random()) < 0.1:
            review.path.write_text("\n".join([*SHOP, f"Shop > Audio > {label}"]))
        elif chance < 0.3:
            board.log.undo("graph")
        else:
            with suppress(InputError):
                decide(board, Answer.parse([choices.choice(requests)]))
        review.refresh()
        tab = choices.choice(tabs)
        reply = feed.since(tab["version"])
        kept = {} if "concepts" in reply else tab["entries"]
        kept = {id: row for id, row in kept.items() if id not in reply.get("gone", ())}
        tab |= {"version": reply["version"], "entries": kept | _by_id(reply)}
        assert tab["entries"] == _by_id(Feed(review).since(None))
        assert feed.since(tab["version"]) == {"version": tab["version"]}


def _by_id(reply):
    return {row["id"]: row for row in reply.get("entries", ())}
