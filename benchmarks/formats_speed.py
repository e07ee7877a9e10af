"""Time `taxograft inspect` on given files, and on generated taxonomies of given sizes.

python benchmarks/formats_speed.py FILE... --sizes 50000 500000
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from taxograft import formats
from taxograft.formats.conversion import converter_for
from taxograft.taxonomy import Concept, Taxonomy

FORMATS = ["csv", "txt", "md", "json", "yaml", "obo", "ttl", "nt", "rdf", "jsonld", "xlsx"]
CHILDREN = 8


def generated(size: int) -> Taxonomy:
    concepts = (Concept(f"X:{n}", f"Concept number {n}") for n in range(size))
    return Taxonomy(concepts, ((f"X:{(n - 1) // CHILDREN}", f"X:{n}") for n in range(1, size)), language="en")


def stanzas(taxonomy: Taxonomy, template: str) -> Iterator[str]:
    for concept in taxonomy:
        parent = taxonomy.main_parent(concept.id) or ""
        yield template.format(concept.id, concept.label, parent).replace("is_a: \n", "")


def generate(size: int, path: Path) -> None:
    taxonomy = generated(size)
    templates = {
        ".obo": "[Term]\nid: {}\nname: {}\nis_a: {}\n\n",
        ".yaml": "- id: {}\n  name: {}\n  parent: {}\n",
    }
    if path.suffix in templates:
        path.write_text("".join(stanzas(taxonomy, templates[path.suffix])))
    else:
        formats.write_atomically(path, converter_for(path)(taxonomy, True, []))


def measure(name: str, *arguments: str) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "taxograft", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(f"| {name} | {cpu:.2f} | {wall:.2f} | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--sizes", nargs="*", type=int, default=[])
    parser.add_argument("--formats", nargs="*", default=FORMATS)
    options = parser.parse_args()
    print("| Input | CPU s | Wall s | Peak MB |\n|---|---|---|---|")
    measure("--help", "--help")
    for file in options.files:
        measure(file.name, "inspect", str(file))
    for size in options.sizes:
        for format in options.formats:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"generated.{format}")
                # In a process of its own, since a child's peak memory starts at its parent's.
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(generate, size, path).result()
                measure(f"{size:,} concepts, .{format}", "inspect", str(path))


if __name__ == "__main__":
    main()
