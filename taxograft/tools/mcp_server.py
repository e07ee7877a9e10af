"""The same tools, served with the Model Context Protocol."""

import inspect
import json
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from langchain_core.tools import ToolException
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from taxograft.tools import Host, make_tools

_INSTRUCTIONS = (
    "Tools for the taxonomy files in {}. Browse and search a taxonomy before you propose concepts for it. "
    "Proposals change no file: the owner decides on them with `taxograft review FILE`."
)


def mcp_server(host: Host) -> MCPServer[Any]:
    folders = ", ".join(str(Path(folder).resolve()) for folder in host.access.folders)
    server: MCPServer[Any] = MCPServer(
        "taxograft", instructions=_INSTRUCTIONS.format(folders), log_level="WARNING"
    )
    # A client may send several calls at once, and one model is all that a laptop holds.
    turn = threading.Lock()
    for tool in make_tools(host):
        served = _served(tool.func, turn)  # type: ignore[attr-defined]
        server.add_tool(served, description=inspect.getdoc(served), structured_output=False)
    return server


def _served(function: Callable[..., Any], turn: threading.Lock) -> Callable[..., str]:
    @wraps(function)
    def run(**arguments: Any) -> str:
        try:
            with turn:
                return json.dumps(function(**arguments), ensure_ascii=False)
        except ToolException as error:
            raise ToolError(str(error)) from error

    return run
