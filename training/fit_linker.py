"""Fit the weights that `extract` links names with.

    python training/fit_linker.py open|given|check LLMS4OL_FOLDER

"open" finds the names too (Task A, and users' documents); "given" links supplied names (Task B).
"check" cross-validates the open linker, and writes nothing.
Every second record of the task itself, counting from the second, is held out and never read here.
"""

import json
import sys
from pathlib import Path

from given_linker import fit_given
from open_linker import check_open, fit_open

from taxograft.llms4ol.records import read_records
from taxograft.text import weights


def main(kind: str, folder: Path) -> None:
    tasks = (read_records(folder / f"task_{task}.json") for task in "ab")
    if kind == "check":
        check_open(*tasks)
        return
    fitted, records = {"open": fit_open, "given": fit_given}[kind](*tasks)
    seen = sorted(weights.fingerprint(record.text) for record in records)
    target = Path(weights.__file__).parents[1] / {"open": "text", "given": "llms4ol"}[kind] / "weights.json"
    target.write_text(json.dumps({"fitted_on": seen, **fitted}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
