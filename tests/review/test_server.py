from urllib.parse import urlsplit

import httpx
import pytest

from taxograft.errors import InputError
from taxograft.review.page import ReviewPage
from taxograft.taxonomy import Detail
from tests.review.browsing import serving
from tests.review.scenes import propose, record_run


@pytest.fixture
def client(review):
    with serving(ReviewPage(review).server()) as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client


def test_only_the_page_itself_is_answered(client, review):
    accept_all = {"tab": "A", "accept_above": 0}
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.post("api/decide", json=accept_all, headers=headers).status_code == 403
        assert client.get("api/summary", headers=headers).status_code == 403
    assert client.post(client.base_url.join("/api/decide"), json=accept_all).status_code == 404
    assert review.board.log.current() == {}
    own = {"Origin": f"http://127.0.0.1:{client.base_url.port}", "Sec-Fetch-Site": "same-origin"}
    assert client.post("api/decide", json=accept_all, headers=own).status_code == 200
    assert len(review.board.log.current()) == 6
    assert "default-src 'self'" in client.get("").headers["Content-Security-Policy"]


def test_bad_requests_get_their_cause(client):
    for path, body, cause in [
        ("decide", b"{", "not JSON"),
        ("decide", b"null", "not a JSON object"),
        ("decide", b'{"tab": "A", "accept_above": NaN}', "accept_above"),
        (
            "decide",
            b'{"tab": "A", "decisions": [{"id": "x", "decision": "rename", "label": "\\ud800"}]}',
            "label",
        ),
        ("undo", b"{}", "its tab"),
        ("changes", b'{"tab": "A", "since": "x"}', "version"),
    ]:
        reply = client.post(f"api/{path}", content=body)
        assert (reply.status_code, cause in reply.json()["error"]) == (400, True)


def test_a_busy_port_is_named(client, review):
    port = urlsplit(str(client.base_url)).port
    with pytest.raises(InputError, match=f"port {port}"):
        ReviewPage(review).server(port)


def test_a_download_leaves_its_notes(client, review):
    defined = propose(review.board.taxonomy, "Audio", "Radios", details=(Detail("definition", "Receivers."),))
    record_run(review.store, review.board.taxonomy, [defined])
    client.post("api/decide", json={"tab": "A", "accept_above": 0})
    assert "Radios" in client.post("api/download", json={}).text
    assert "has no place for these" in client.get("api/download-notes").json()[0]
