"""Run `taxograft expand` in forks of one warm process, and stop them in unkind ways.

`python -m tests.faults.killing SCENARIO` works in the current folder and prints what came of it as JSON.
It is a process of its own because forking one that has threads, as pytest's does, can deadlock.
"""

import gc
import json
import os
import random
import resource
import signal
import sqlite3
import sys
import time
import traceback
from contextlib import redirect_stdout
from pathlib import Path

from taxograft.models import loading
from taxograft.models.served.model import ServedModel
from tests.faults.scenes import exit_code, names_under, recorded, shop_file
from tests.scripted import proposing

TAXONOMY = "".join(f"Shop > Aisle {a} > Shelf {a}{b}\n" for a in "BDG" for b in "xy")
COMMAND = "expand shop.txt -o out.txt --model ollama:any --validator none --language en --wave-size 4"


def answer(label):
    with Path("asked").open("a") as log:
        log.write(f"{label}\n")
    return names_under(label)


def start(prepare=lambda: None):
    """The id of a process that runs the command, and a pipe with its messages."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        return child, reading
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(writing, 2)
        prepare()
        os._exit(exit_code(*COMMAND.split()))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(99)


def wait(child, pipe):
    with os.fdopen(pipe) as messages:
        text = messages.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), text


def enter(name):
    folder = HOME / name
    folder.mkdir()
    os.chdir(folder)
    os.environ["TAXOGRAFT_CACHE"] = str(folder / "cache")
    shop_file(TAXONOMY)


def result():
    proposals, items = recorded()
    return [Path("out.txt").read_text(), repr(proposals), repr(items)]


def at_statement(number, act):
    """Act as the process starts its `number`th SQL statement: moments that a seed can repeat."""
    connect = sqlite3.connect

    def count(_):
        nonlocal number
        number -= 1
        if number == 0:
            act()

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(count)
        return db

    sqlite3.connect = traced


def kills():
    """Fifty kills, each at a random statement or, every other time, a random moment of CPU time after it."""
    chance, runs, killed = random.Random(8), [], 0
    while killed < 50:
        enter(f"killed-{len(runs)}")
        codes = []
        while not codes or codes[-1] == -signal.SIGKILL:
            statement, delay = chance.randint(1, 220), chance.choice([0, chance.uniform(0.001, 0.02)])

            def kill(delay=delay):
                if delay:
                    signal.setitimer(signal.ITIMER_PROF, delay)
                else:
                    os.kill(os.getpid(), signal.SIGKILL)

            code, _ = wait(*start(lambda: at_statement(statement, kill)))  # noqa: B023
            # With no handler, the timer's signal ends the process as abruptly as SIGKILL.
            codes.append(-signal.SIGKILL if code == -signal.SIGPROF else code)
        killed += len(codes) - 1
        asked = len(Path("asked").read_text().splitlines())
        runs.append({"code": codes[-1], "kills": len(codes) - 1, "asked": asked, "result": result()})
    return runs


def full_disks():
    """No file may grow beyond a limit, which rises until the run ends."""
    enter("full")
    attempts = []
    for kilobytes in [0, *(int(32 * 1.1**step) for step in range(80))]:
        limit = (kilobytes * 1024, resource.RLIM_INFINITY)
        code, messages = wait(*start(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)))  # noqa: B023
        attempts.append({"code": code, "messages": messages})
        if code == 0:
            break
    return {"attempts": attempts, "result": result()}


def races():
    enter("race")
    racers = [start() for _ in range(3)]
    codes = [wait(*racer)[0] for racer in racers]
    return {"codes": codes, "asked": len(Path("asked").read_text().splitlines()), "result": result()}


def interrupts():
    """Ctrl-C, then a scheduler's SIGTERM, each while the model hangs."""
    enter("interrupted")
    stops = []
    for label, number in (("Shelf Dx", signal.SIGINT), ("Shelf Gy", signal.SIGTERM)):

        def hang(asked, label=label, number=number):
            if asked == label:
                os.kill(os.getpid(), number)
                time.sleep(3600)
            return answer(asked)

        code, messages = wait(*start(lambda: use(hang)))
        stops.append({"code": code, "messages": messages, "written": Path("out.txt").read_text()})
    return {"stops": stops, "code": wait(*start())[0], "result": result()}


def use(script):
    loading.from_spec = lambda spec, **_: ServedModel(proposing(script), spec, concurrency=1)


if __name__ == "__main__":
    HOME = Path.cwd()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    use(answer)
    enter("unbroken")
    # In this process, which loads all that the command imports on the way.
    with redirect_stdout(sys.stderr):
        assert exit_code(*COMMAND.split()) == 0
    gc.freeze()
    unbroken = {"result": result(), "asked": len(Path("asked").read_text().splitlines())}
    print(json.dumps({"unbroken": unbroken} | {name: globals()[name]() for name in sys.argv[1:]}))
