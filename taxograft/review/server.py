"""Serve a page to this machine's browser, and to no other site or user."""

import json
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from jinja2 import Environment, PackageLoader
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from taxograft.errors import InputError, TaxograftError

LOOPBACK = "127.0.0.1"
_STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class LocalServer:
    """Listens as soon as it is made. A secret in its address keeps out the machine's other users."""

    def __init__(self, page: str, routes: Sequence[BaseRoute], port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError:
            raise InputError(f"Cannot listen on port {port}. Name another with --port.") from None
        secret = secrets.token_urlsafe(12)
        self.url = f"http://{LOOPBACK}:{self._socket.getsockname()[1]}/{secret}/"
        templates = Environment(loader=PackageLoader("taxograft.review"), autoescape=True)
        html = templates.get_template(f"{page}.html").render(page=page)
        pages = [
            Route("/", lambda request: HTMLResponse(html)),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ]
        app = Starlette(
            routes=[Mount(f"/{secret}", routes=[*pages, *routes])],
            middleware=[Middleware(BaseHTTPMiddleware, dispatch=_own_page_only)],
            exception_handlers={TaxograftError: _explain, 404: _point_to_address},
        )
        self._server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none"))

    def run(self) -> None:
        """Serve until `stop` or Ctrl+C."""
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # As ASCII, since a file's name need not be valid Unicode.
        return json.dumps(content, separators=(",", ":")).encode()


def _response(result: Any) -> Response:
    return result if isinstance(result, Response) else _Json(result)


def reads(path: str, answer: Callable[[], Any]) -> Route:
    # Not in a thread: the event loop then takes requests one at a time, and no lock is needed.
    async def endpoint(request: Request) -> Response:
        return _response(answer())

    return Route(path, endpoint)


def writes(path: str, answer: Callable[[dict[str, Any]], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = await request.json()
        except (ValueError, RecursionError):
            raise InputError("The request is not JSON.") from None
        if not isinstance(body, dict):
            raise InputError("The request is not a JSON object.")
        return _response(answer(body))

    return Route(path, endpoint, methods=["POST"])


async def _own_page_only(request: Request, call_next: RequestResponseEndpoint) -> Response:
    host = request.headers.get("host", "")
    # Any port, so that an SSH tunnel works; but no other name, which a site could point at this machine.
    if (
        host.partition(":")[0] not in (LOOPBACK, "localhost")
        or request.headers.get("origin", f"http://{host}") != f"http://{host}"
        or request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    ):
        return PlainTextResponse("Requests from other sites are refused.", 403)
    response = await call_next(request)
    response.headers.update(_HEADERS)
    return response


def _explain(request: Request, error: Exception) -> Response:
    return _Json({"error": str(error)}, 400 if isinstance(error, InputError) else 503)


def _point_to_address(request: Request, error: Exception) -> Response:
    return PlainTextResponse("Open the whole address that taxograft printed.", 404)
