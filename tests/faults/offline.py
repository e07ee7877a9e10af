"""Expand with real models and default settings, noting every address that Python looks up or calls."""

import json
import sys

from tests.faults.isolated import assert_isolated
from tests.faults.scenes import exit_code, shop_file

_REACHING_OUT = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")

if __name__ == "__main__":
    assert_isolated()
    attempts = []
    sys.addaudithook(lambda event, details: event in _REACHING_OUT and attempts.append(repr(details)))
    code = exit_code("expand", shop_file(), "--only", "Pets", "--depth", "1", "--model", sys.argv[1])
    print(json.dumps({"code": code, "attempts": attempts}))
