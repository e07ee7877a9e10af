import re
import subprocess
import sys
from pathlib import Path

import pytest

from taxograft.cli.main import main
from tests.scripted import proposing


@pytest.fixture
def run(monkeypatch, capsys):
    Path("pets.csv").write_text("child,parent\nDogs,Animals\nCats,Animals\n")
    model = proposing({"Dogs": ["Hounds", "Pugs", "cats"], "Hounds": ["Beagles"]})
    monkeypatch.setattr("langchain.chat_models.init_chat_model", lambda *_, **__: model)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["taxograft", *line.split()])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


def test_expand_shows_the_additions_and_writes_them(run):
    code, out, err = run("expand pets.csv --model scripted:pets --validator none")
    assert code == 0
    assert "Expanding 3 concepts" in err
    assert out.startswith("Animals > Dogs\n  + Hounds\n    + Beagles\n  + Pugs\n")
    assert "Dropped: 1 duplicate" in out
    assert re.search(r"Branches stopped: .*1 depth reached", out)
    rows = Path("pets.expanded.csv").read_text().splitlines()
    assert set(rows) - set(Path("pets.csv").read_text().splitlines()) == {
        "Hounds,Dogs",
        "Pugs,Dogs",
        "Beagles,Hounds",
    }


def test_an_edited_output_is_never_replaced(run):
    for _ in range(2):
        run("expand pets.csv --model scripted:pets --validator none")
    assert not Path("pets.expanded-2.csv").exists()
    Path("pets.expanded.csv").write_text("mine")
    run("expand pets.csv --model scripted:pets --validator none")
    assert Path("pets.expanded.csv").read_text() == "mine"
    assert "Pugs" in Path("pets.expanded-2.csv").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("expand absent.csv", "absent.csv"),
        ("expand empty.csv", "empty.csv"),
        ("expand pets.csv --under Doggs", 'Did you mean "Dogs"'),
        ("expand pets.csv --validator magic", "'ranker'"),
        ("expand pets.csv -k 0", "k=0"),
        ("expand pets.csv --model llama3", "ollama:NAME"),
    ],
)
def test_bad_input_gets_one_line(run, line, cause):
    Path("empty.csv").write_text("child,parent\n")
    code, _, err = run(line)
    assert code == 2
    assert cause in err.splitlines()[-1]
    assert not list(Path().glob("*.expanded.*"))


def test_importing_loads_no_model_library():
    script = "import sys, taxograft.cli.main, taxograft.graph, taxograft.tools; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "transformers", "chromadb"} & set(loaded.split())


def test_rejections_carry_into_the_round_on_the_reviewed_file(run):
    run("expand pets.csv --model scripted:pets --validator none")
    Path("sheet.csv").write_text("parent,label,decision\nDogs,Pugs,reject\nDogs,Hounds,accept\n")
    run("apply pets.csv sheet.csv")
    _, out, _ = run("expand pets.reviewed.csv --model scripted:pets --validator none")
    assert "+ Beagles" in out
    assert "+ Pugs" not in out
    assert "1 decided before" in out


@pytest.mark.real
def test_a_run_that_passes_nothing_says_what_to_do(run):
    code, out, _ = run("expand pets.csv --model scripted:pets --validator semantic-v1 --threshold 1")
    assert code == 0
    assert re.search(r"The best score was 0\.\d\d\. Lower --threshold", out)


def test_the_example_is_a_taxonomy(run):
    Path("grocery.txt").write_text(run("example")[1])
    assert '"concepts": 20' in run("inspect grocery.txt --json")[1]


def test_the_encoding_is_remembered_for_review_and_apply(run):
    old = "child,parent\nDogs,Zwierzęta\nŻółwie,Zwierzęta\n".encode("cp1250")
    Path("pets.csv").write_bytes(old)
    assert (
        "Zwierzęta > Dogs"
        in run("expand pets.csv --model scripted:pets --validator none --encoding cp1250")[1]
    )
    run("review pets.csv --sheet sheet.csv")
    assert "Zwierzęta" in Path("sheet.csv").read_text()
    run("apply pets.csv --accept-above 0 -o out.txt")
    assert "Zwierzęta > Dogs > Pugs" in Path("out.txt").read_text()
