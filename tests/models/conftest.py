import os
import socket

import pytest

from taxograft.models.served import retries
from tests.models.stand_in import KEY, StandIn

_PREFIXES = ("ANTHROPIC_", "OPENAI_", "AZURE_", "GOOGLE_", "GEMINI_", "AWS_", "OLLAMA_", "LANGSMITH_GATEWAY")


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    """Every provider's client gets a made-up key and this server's address, and can reach no other."""
    server, look_up = StandIn(), socket.getaddrinfo

    def loopback_only(host, *more, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a client looked for {host}")
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)
    for name in [name for name in os.environ if name.startswith(_PREFIXES)]:
        monkeypatch.delenv(name)
    addresses = "ANTHROPIC_BASE_URL AZURE_OPENAI_ENDPOINT GOOGLE_GEMINI_BASE_URL AWS_ENDPOINT_URL OLLAMA_HOST"
    keys = "ANTHROPIC_API_KEY OPENAI_API_KEY AZURE_OPENAI_API_KEY GOOGLE_API_KEY AWS_ACCESS_KEY_ID"
    environment = dict.fromkeys(addresses.split(), server.url) | dict.fromkeys(keys.split(), KEY)
    environment |= dict.fromkeys(("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"), str(tmp_path / "none"))
    environment |= {
        "AWS_SECRET_ACCESS_KEY": "x",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    for name, value in (environment | {"OPENAI_BASE_URL": f"{server.url}/v1"}).items():
        monkeypatch.setenv(name, value)
    yield server
    server.stop()
