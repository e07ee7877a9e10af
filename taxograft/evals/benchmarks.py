"""The public benchmarks, fetched from their publishers and kept in the cache."""

import io
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from taxograft import formats
from taxograft.errors import InputError, TaxograftError
from taxograft.folders import cache_folder

_SEMEVAL = "https://alt.qcri.org/semeval2016/task13/data/uploads/texeval-2_testdata_1.2.tar.gz"
_SCHEMA_ORG = (
    "https://raw.githubusercontent.com/schemaorg/schemaorg/420231f6bfac8372fc564abb121fae57ccb36a0c"
    "/data/releases/30.0/schemaorg-current-https.ttl"
)
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Benchmark:
    address: str
    file_name: str
    unpack: Callable[[bytes], bytes]


def _from_archive(file_name: str, archive: bytes) -> bytes:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if member.name.endswith(f"/{file_name}") and (content := tar.extractfile(member)):
                return content.read()
    raise InputError(f"the archive holds no {file_name}")


def _class_edges(turtle: bytes) -> bytes:
    """Labels alone, as in the paper: Schema.org's descriptions name the classes that a mask hides."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "schemaorg.ttl"
        path.write_bytes(turtle)
        taxonomy = formats.read(path).taxonomy
    edges = sorted((taxonomy.label(child), taxonomy.label(parent)) for parent, child in taxonomy.edges())
    return "".join(f"{child}\t{parent}\n" for child, parent in [("child", "parent"), *edges]).encode()


def _semeval(file_name: str) -> Benchmark:
    return Benchmark(_SEMEVAL, file_name, partial(_from_archive, file_name))


BENCHMARKS = {
    "environment": _semeval("environment_eurovoc_en.taxo"),
    "science": _semeval("science_wordnet_en.taxo"),
    "schemaorg": Benchmark(_SCHEMA_ORG, "schemaorg-30.0-classes.tsv", _class_edges),
}


def benchmark_file(name: str) -> Path:
    """The file of this name if there is one; otherwise the benchmark of this name."""
    benchmark = BENCHMARKS.get(name)
    if benchmark is None or Path(name).is_file():
        return Path(name)
    path = cache_folder("benchmarks") / benchmark.file_name
    if not path.exists():
        try:
            response = httpx.get(benchmark.address, follow_redirects=True, timeout=_TIMEOUT_SECONDS)
            content = benchmark.unpack(response.raise_for_status().content)
        except (httpx.HTTPError, tarfile.TarError, EOFError, InputError) as error:
            cause = str(error).partition("\n")[0]
            raise TaxograftError(
                f'Cannot fetch "{name}" from {benchmark.address} ({cause}). Give the path of a copy instead.'
            ) from error
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(content)
        unfinished.replace(path)
    return path
