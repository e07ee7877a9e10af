"""The public benchmarks, fetched from their publishers."""

from pathlib import Path


def benchmark_file(name: str) -> Path:
    return Path(name)
