"""How often `compare` cries wolf and how often it finds a slowdown, beside a U test on the samples.

With $PORTMARK_DB, the runs are kept and later calls only judge them again. $STUDY_RUNS is the
number of quick runs (default 21); 0 takes those that are there.
"""

import json
import math
import os
import shutil
import sqlite3
import subprocess
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextlib import closing
from itertools import combinations

from bench import DATABASE, PROGRAM, Row, gpus, listing, report, scratch, suite

PAIRS = 20
Pair = tuple[str, str]
Edit = Callable[[Pair], str]


def runs_labelled(label: str) -> list[str]:
    runs = listing("runs") if os.path.exists(DATABASE) else []
    return [run["run"] for run in runs if run["label"] == label and run["finished_at"]]


def identical_pairs(name: str, devices: list[str]) -> list[Pair]:
    """Neighbours first. With fewer than 21 runs, the further pairs reuse runs more than twice."""
    while len(runs_labelled(name)) < int(os.environ.get("STUDY_RUNS", PAIRS + 1)):
        listing("run", "quick", "--label", name, "--set", "energy=off", *devices)
    runs = runs_labelled(name)
    places = sorted(combinations(range(len(runs)), 2), key=lambda pair: pair[1] - pair[0])
    return [(runs[a], runs[b]) for a, b in places[:PAIRS]]


def compare(pair: Pair, edit: str = "") -> tuple[list[Row], bool]:
    """The judged pairs of a copy of the database, and whether --fail-on-regression failed."""
    copy = shutil.copy(DATABASE, f"{scratch.name}/edited.db")
    with closing(sqlite3.connect(copy)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {edit}")
    done = subprocess.run([PROGRAM, "compare", *pair, "--fail-on-regression", "--format", "json",
                           "--db", copy], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return [row for row in json.loads(done.stdout) if row["verdict"]], done.returncode == 1


def share(rows: list[Row], *verdicts: str) -> float:
    return 100 * sum(row["verdict"] in verdicts for row in rows) / len(rows)


def without_repeats(pair: Pair) -> str:
    """An edit after which no other run is like the pair's."""
    return f"UPDATE runs SET environment = '{{}}' WHERE uid NOT IN {pair};"


def no_edit(_: Pair) -> str:
    return ""


def samples_of(run: str) -> dict[int, list[float]]:
    samples: dict[int, list[float]] = {}
    with closing(sqlite3.connect(DATABASE)) as connection:
        for position, text in connection.execute(
                "SELECT position, kernel_samples FROM rounds JOIN runs ON id = run"
                " WHERE uid = ? AND status = 'ok'", [run]):
            samples.setdefault(position, []).extend(json.loads(text))
    return samples


def u_scores(pair: Pair, slowdown: float = 1) -> list[float]:
    """Mann and Whitney's U of each case as a normal deviate; positive where B is slower."""
    scores = []
    first, second = samples_of(pair[0]), samples_of(pair[1])
    for position in first.keys() & second.keys():
        a, b = sorted(first[position]), [slowdown * sample for sample in second[position]]
        u = sum(bisect_left(a, sample) + bisect_right(a, sample) for sample in b) / 2
        products = len(a) * len(b)
        scores.append((u - products / 2) / math.sqrt(products * (len(a) + len(b) + 1) / 12))
    return scores


def false_alarms(pairs: list[Pair], same_must: float | None, edit: Edit = no_edit) -> None:
    outcomes = [compare(pair, edit(pair)) for pair in pairs]
    rows = [row for judged, _ in outcomes for row in judged]
    print(f"  {len(pairs)} pairs of runs, {len(rows)} pairs of cases")
    report("identical runs: % called faster or slower", share(rows, "faster", "slower"), 1, at_most=True)
    report("identical runs: % called same", share(rows, "same"), same_must)
    report("identical runs: failures of --fail-on-regression", sum(failed for _, failed in outcomes),
           1, at_most=True)


def stretched(pairs: list[Pair], slowdown: float, must: float | None, edit: Edit = no_edit) -> None:
    """The noise is real, and the slowdown is a factor on B's times: on all, then on one case's."""
    factors = ", ".join(f"{time} = {time} * {slowdown}"
                        for time in ("seconds", "seconds_low", "seconds_high", "total_seconds"))

    def judged(pair: Pair, position: int | str) -> list[Row]:
        return compare(pair, f"{edit(pair)} UPDATE rounds SET {factors} WHERE position = {position}"
                             f" AND run = (SELECT id FROM runs WHERE uid = '{pair[1]}')")[0]

    rows = [row for pair in pairs for row in judged(pair, "position")]
    report(f"B's times x {slowdown}: % called slower", share(rows, "slower"), must)
    report(f"B's times x {slowdown}: % that then exceed A's by 3%",
           100 * sum(row["speedup"] < 1 / 1.03 for row in rows) / len(rows))
    alone = [row for number, pair in enumerate(pairs)
             for position in sorted(samples_of(pair[1]))[number % 2::2]
             for row in judged(pair, position) if row["position_b"] == position]
    report(f"one case's times x {slowdown}: % called slower", share(alone, "slower"), must)


def u_test(pairs: list[Pair], slowdown: float) -> None:
    scores = [u_scores(pair) for pair in pairs]
    report("U test at 0.05: % of identical cases called different",
           100 * sum(abs(z) > 1.96 for run in scores for z in run) / sum(map(len, scores)))
    report("U test at 0.05: pairs of runs with a slower case", sum(max(run) > 1.96 for run in scores))
    slowed = [z for pair in pairs for z in u_scores(pair, slowdown)]
    report(f"U test at 0.05, B's times x {slowdown}: % called slower",
           100 * sum(z > 1.96 for z in slowed) / len(slowed))


def more_work(name: str, devices: list[str], slowdown: float, mebibytes: int, count: int) -> None:
    """B's kernels really do more work, and its problems then pass for A's."""
    labels = {f"{name} usual": 1, f"{name} more": slowdown}
    while len(runs_labelled(f"{name} more")) < count:
        for label, factor in labels.items():
            sizes = f"variant = tuned\nsize = {round(mebibytes * factor)}MiB\n"
            steps = f"iterations = {round(1280 * factor)}\n"
            listing("run", "--label", label, *devices, suite(
                f"[suite]\nrounds = 3\nbudget = 0.05\n[roof.copy]\n{sizes}[roof.read]\n{sizes}"
                f"[rs.encode]\n{sizes}[roof.fp64]\n{steps}[roof.fp32]\n{steps}"))
    usual, more = map(runs_labelled, labels)
    edit = ("UPDATE cases SET problem = (SELECT problem FROM cases first JOIN runs ON id = run"
            f" WHERE uid = '{usual[0]}' AND first.position = cases.position)"
            f" WHERE run IN (SELECT id FROM runs WHERE label = '{name} more')")
    rows = [row for pair in zip(usual, more) for row in compare(pair, edit)[0]]
    report(f"{slowdown} x the work, {len(rows)} cases: % called slower", share(rows, "slower"), 95)


def cpu() -> None:
    devices = [word for row in listing("devices") if row["device"] not in gpus()
               for word in ("--device", row["device"])]
    pairs = identical_pairs("cpu", devices)
    false_alarms(pairs, None)
    stretched(pairs, 1.5, 95)
    u_test(pairs, 1.5)
    more_work("cpu", devices, 1.5, 160, 4)
    print("  with no other run in the database:")
    false_alarms(pairs, None, without_repeats)
    stretched(pairs, 1.5, 95, without_repeats)


def gpu() -> None:
    if not runs_labelled("gpu") and "cuda:0" not in gpus():
        return
    pairs = identical_pairs("gpu", ["--device", "cuda:0"])
    false_alarms(pairs, 90)
    stretched(pairs, 1.05, 95)
    u_test(pairs, 1.05)
    more_work("gpu", ["--device", "cuda:0"], 1.05, 400, 4)


PARTS = [cpu, gpu]
