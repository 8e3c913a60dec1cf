"""The exports, as Google Benchmark's and the P3 analysis library's own tools read them."""

import importlib.util
import json
import os
import subprocess
import sys
from statistics import median

from bench import DATABASE, PROGRAM, Row, can_compare, report, run, scratch, where

# From Debian's libbenchmark-tools. It needs SciPy.
COMPARE = os.environ.get("GBENCH_COMPARE", "/usr/share/benchmark/compare.py")


def exported(form: str) -> tuple[list[Row], str]:
    """A new run, with some cases skipped, and the path of its export."""
    rows = run("rs.encode", "--set", "size=1MiB", "--set", "budget=0.001", "--set", "threads=1",
               "--set", "threads=65536", "--rounds", "3")
    path = f"{scratch.name}/{rows[0]['run']}.{form}"
    with open(path, "w") as file:
        subprocess.run([PROGRAM, "export", "--format", form, "--db", DATABASE], stdout=file, check=True)
    return where(rows), path


def gbench() -> None:
    if not can_compare(os.path.exists(COMPARE), COMPARE):
        return
    (_, first), (rows, second) = exported("gbench"), exported("gbench")
    dump = f"{scratch.name}/differences.json"
    subprocess.run([sys.executable, COMPARE, "--dump_to_json", dump, "benchmarks", first, second],
                   stdout=subprocess.DEVNULL, check=True)
    with open(dump) as file:
        times = [median(each["real_time_other"] for each in entry["measurements"]) / 1e9
                 for entry in json.load(file) if entry["run_type"] == "iteration"]
    report("compare.py's times against ours: largest relative error",
           max(abs(time / row["seconds"] - 1) for time, row in zip(times, rows, strict=True)), 1e-12,
           at_most=True)


def p3() -> None:
    if not can_compare(importlib.util.find_spec("p3analysis"), "p3analysis"):
        return
    import pandas
    from p3analysis import metrics

    rows, path = exported("p3")
    platform = rows[0]["hardware"]
    rows = where(rows, workload="rs.encode", hardware=platform)
    table = pandas.read_csv(path).query("workload == 'rs.encode' and platform == @platform")
    found = metrics.pp(metrics.application_efficiency(table)).set_index("application")["app pp"]
    fastest = min(row["seconds"] for row in rows)
    report("its efficiencies against ours: largest error",
           max(abs(found[f"{row['variant']}/{row['backend']}"] - fastest / row["seconds"]) for row in rows),
           1e-9, at_most=True)


PARTS = [gbench, p3]
