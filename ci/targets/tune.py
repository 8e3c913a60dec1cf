"""The search against an exhaustive one, and the tuned values against the defaults."""

import csv
import json
import os
import statistics
import time

import bench

SPACES = {
    "cpu": [("rs.encode", "k=10", "m=4", "size=1MiB", "threads=1", "multiply=shuffle"),
            ("rs.encode", "k=30", "m=3", "size=4MiB", "threads=1", "stores=cached", "multiply=gfni")],
    "cuda:0": [("pop.hdifft", "grid=600x400x42", "precision=f32", "batch=1", "levels=64"),
               ("pop.state", "grid=600x400x42", "ahead=0"),
               ("spmv", "matrix=grid27", "scale=0.15", "precision=f32", "layout=diagonals")],
}
ROUNDS = 9
LOGS = os.environ.get("OUT", bench.scratch.name)
FINAL = 8  # evaluations that `tried` leaves out


def sets(assignments: list[str]) -> list[str]:
    return [word for assignment in assignments for word in ("--set", assignment)]


def tune(case: list[str]) -> bench.Row:
    """With `winner`: the knobs that the search found, whether or not they were confirmed."""
    row = bench.listing("tune", *case)[0]
    notes = [json.loads(case["notes"]) for case in bench.listing("table", row["run"])]
    return row | {"winner": "".join(note.get("tuning_knobs", "") for note in notes).split()}


def measure(device: str, workload: str, *assignments: str) -> None:
    case = [workload, "--device", device, "--variant", "tuned",
            *sets([*assignments, "budget=0.02"])]
    search, whole = tune(case), tune([*case, "--exhaustive"])
    knobs = [[], (search["knobs"] or "").split(), search["winner"], whole["winner"]]
    # Equal values are measured once a round, so that noise cannot tell them apart.
    times: dict[str, list[float]] = {json.dumps(values): [] for values in knobs}
    for _ in range(ROUNDS):
        for values, seconds in times.items():
            seconds.append(bench.run(*case, "--untuned", *sets(json.loads(values)))[0]["seconds"])
    usual, stored, found, best = (statistics.median(times[json.dumps(values)]) for values in knobs)
    print(f"  {workload} {' '.join(assignments)}: {search['points']} points;"
          f" stored {knobs[1]}, found {knobs[2]}, exhaustively {knobs[3]}")
    bench.report("evaluations, over the exhaustive search's", (search["tried"] + FINAL) / whole["tried"],
                 must=0.2, at_most=True)
    bench.report("time, over the exhaustive search's best", found / best, must=1.03, at_most=True)
    bench.report("time with the stored values, over the defaults'", stored / usual, must=1, at_most=True)


def cpu() -> None:
    for space in SPACES["cpu"]:
        measure("cpu", *space)


def measure_steadily(device: str, workload: str, *assignments: str) -> None:
    """A GPU's times repeat, so the exhaustive search's own serve to judge the winner."""
    case = [workload, "--device", device, "--variant", "tuned", *sets([*assignments, "budget=0.01"])]
    log = f"{LOGS}/{workload}.tsv"
    search, whole = tune(case), tune([*case, "--exhaustive", "--trials", log])
    with open(log) as file:
        trials = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    times = {trial["knobs"]: float(trial["seconds"]) for trial in trials[:whole["points"]]}
    print(f"  {workload} {' '.join(assignments)}: {search['points']} points; found {search['winner']}")
    bench.report("evaluations, over the exhaustive search's", (search["tried"] + FINAL) / whole["tried"],
                 must=0.2, at_most=True)
    bench.report("time, over the exhaustive search's best",
                 times[" ".join(search["winner"])] / min(times.values()), must=1.03, at_most=True)
    bench.report("time with the stored values, over the defaults'",
                 times[search["knobs"] or ""] / times[""], must=1, at_most=True)


def gpu() -> None:
    for space in SPACES["cuda:0"] if "cuda:0" in bench.gpus() else []:
        measure_steadily("cuda:0", *space)


def standard() -> None:
    if not bench.gpus():
        return
    start = time.monotonic()
    rows = bench.listing("tune", "standard", "--device", bench.gpus()[0], "--trials", f"{LOGS}/standard.tsv")
    bench.report("the standard suite on a GPU, minutes", (time.monotonic() - start) / 60, must=8, at_most=True)
    rows = bench.where(rows)
    print(f"  {len(rows)} cases, {sum(row['tried'] for row in rows)} candidates,"
          f" {sum(bool(row['knobs']) for row in rows)} improved")
    bench.report("gain (geometric mean)", statistics.geometric_mean(row["gain"] for row in rows))


def portable() -> None:
    """The CPU through OpenCL, against itself without."""
    devices = [row["device"] for row in bench.listing("devices")
               if row["backend"] == "opencl" and row["device"] not in bench.gpus()]
    if not devices:
        return
    suite = bench.suite("[suite]\nbudget = 0.05\nrounds = 3\n[pop]\ngrid = 320x160x42\n"
                        "[spmv]\nmatrix = grid7; grid27; fem; road; circuit; uniform; powerlaw; lp\n"
                        "scale = 0.1\n[rs.encode]\nsize = 32MiB\n"
                        "[ga.fitness]\nnetwork = mesh:8x8\npopulation = 128\n")
    tuned = [suite, "--device", devices[0], "--variant", "tuned"]

    def speedups(rows: list[bench.Row], **other: str) -> dict[str, float]:
        return {f"{row['workload']} {row.get('matrix', '')}":
                bench.best(rows, "seconds", problem=row["problem"], **other) / row["seconds"]
                for row in bench.where(rows, device=devices[0], variant="tuned")
                if not row["workload"].startswith("roof.")}

    rows = bench.run(*tuned, "--variant", "plain", "--untuned")
    for name, speedup in speedups(rows, variant="plain").items():
        bench.report(f"{name}: tuned with its defaults, over plain", speedup, must=1)
    bench.listing("tune", *tuned, "--time", "90")
    shares = speedups(bench.run(*tuned, "--device", "cpu"), device="cpu")
    bench.report("once tuned, over the native speed (geometric mean)",
                 statistics.geometric_mean(share for name, share in shares.items() if "rs." not in name),
                 must=0.5, goal=0.8)


PARTS = [cpu, gpu, standard, portable]
