"""Progress events, on the graph's "custom" stream."""

from typing import Any

from langgraph.config import get_stream_writer


def report(event: str, **details: Any) -> None:
    get_stream_writer()({"event": event, **details})


def report_status(message: str) -> None:
    report("status", message=message)
