"""A page served in a thread, and Chromium to look at it."""

import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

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


def enter(page, text):
    page.keyboard.type(text)
    press(page, ["Enter"])
