"""Time the review page with 10,000 proposals in a tree of 100,000 concepts. Needs Chromium.

From the repository's root: python -m benchmarks.review_speed
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import taxograft
from taxograft.review.file_review import FileReview
from taxograft.review.page import ReviewPage
from taxograft.workspace.store import Store
from tests.review.browsing import choose, chromium, press, serving, visit
from tests.review.scenes import propose, record_run

CONCEPTS = 100_000
PROPOSALS = 10_000


def timed(name: str, action: Callable[[], object], times: int = 1) -> None:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    print(f"{name:36}{median(seconds):7.2f} s")


def main(folder: Path) -> None:
    file, store, choices = folder / "tree.csv", Store(folder / "workspace"), random.Random(0)
    rows = (f"{n},Concept {n},{(n - 1) // 10 if n else ''}\n" for n in range(CONCEPTS))
    file.write_text("id,label,parent_id\n" + "".join(rows))
    taxonomy = taxograft.load(file)
    parents = map(str, choices.choices(range(CONCEPTS), k=PROPOSALS))
    record_run(
        store, taxonomy, [propose(taxonomy, p, f"New {n}", choices.random()) for n, p in enumerate(parents)]
    )
    timed("start", lambda: FileReview(file, store))
    review = FileReview(file, store)
    with serving(ReviewPage(review).server()) as url, chromium() as browser:
        page = browser.new_page()
        timed("open the page", lambda: visit(page, url), 3)
        timed("next proposal", lambda: press(page, "j"), 20)
        timed("accept, until saved and drawn", lambda: press(page, "a"), 20)
        timed("search", lambda: page.locator("#search").fill(f"new {choices.randrange(100)}"), 10)
        page.locator("#search").fill("")
        page.locator("#tree").evaluate("list => list.scrollTo(0, 0)")
        choose(page, "Concept 0")
        timed("reject the root's branch", lambda: press(page, "br"))
        timed("undo that", lambda: press(page, "z"))
        page.get_by_role("button", name="Accept above").click()
        page.keyboard.type("0")
        timed("accept all", lambda: press(page, ["Enter"]))
        timed("reject after that", lambda: press(page, "jr"), 10)
    timed("apply", lambda: taxograft.apply(file, out=folder / "out.csv", workspace=store.folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
