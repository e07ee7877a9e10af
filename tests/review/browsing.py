"""A page served in a thread, and Chromium to look at it."""

import re
import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from taxograft.review.file_review import FileReview
from taxograft.review.page import ReviewPage

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def serving(server):
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


def settle(page):
    """Wait until the server has answered all that the page asked."""
    page.wait_for_selector('body[aria-busy="false"]')


def visit(page, url):
    page.goto(url)
    settle(page)


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def hold(page, key):
    for _ in range(5):
        page.keyboard.down(key)
    page.keyboard.up(key)
    settle(page)


def enter(page, text):
    page.keyboard.type(text)
    press(page, ["Enter"])


def listed(page):
    return page.locator(".row.proposal .label").all_text_contents()


def row(page, label):
    return page.locator(".row").filter(has=page.locator(".label").get_by_text(label, exact=True))


def choose(page, label):
    row(page, label).locator(".label").click()


def saying(text):
    """Matches the text, whether or not its labels are set apart by invisible marks of direction."""
    return re.compile("[\u2068\u2069]?".join(map(re.escape, text)))


def saved(review):
    """What the workspace holds, read anew."""
    entries = FileReview(review.path, review.store).board.shown()
    return {entry.label: entry.state for entry in entries if entry.state not in ("undecided", "dropped")}


@contextmanager
def reviewing(page, review):
    """The server gets a review of its own, so that the test's can stand for another process."""
    with serving(ReviewPage(FileReview(review.path, review.store)).server()) as url:
        visit(page, url)
        yield page
