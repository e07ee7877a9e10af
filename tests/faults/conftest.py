import pytest

from taxograft.models.served import retries
from tests.faults.scenes import Outcome, exit_code, shop_file
from tests.faults.server import FaultyServer


@pytest.fixture
def server(monkeypatch):
    """Both `ollama:tiny` and `openai:tiny`, with waits too short to notice."""
    server = FaultyServer()
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    for name in ("OPENAI_API_BASE", "OPENAI_API_KEY", "OLLAMA_API_KEY", "TAXOGRAFT_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    yield server
    server.stop()


@pytest.fixture
def expand(server, capsys):
    """`taxograft expand shop.txt` on that server. Later options replace the first ones."""
    usual = ["--model", "ollama:tiny", "--validator", "none", "--depth", "1", "--language", "en"]
    file = shop_file()

    def run(*options):
        return Outcome(exit_code("expand", file, *usual, *options), *capsys.readouterr())

    return run
