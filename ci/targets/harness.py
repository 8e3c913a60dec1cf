"""The harness's own cost: the start of a command, the suites' times, and the host's peak memory."""

import json
import os
import re
import subprocess
import tempfile
from statistics import median

import bench
from bench import DATABASE, PROGRAM, Cost, cost_of_run, gpus, listing, report


def cost(*words: str, **variables: str) -> Cost:
    spent = cost_of_run(*words, **variables)
    if spent.status != 0:
        raise SystemExit(f"portmark run {' '.join(words)} failed")
    return spent


def start() -> None:
    cost("rs.encode", "--set", "size=1MiB", "--set", "budget=0.001")
    for words in [["--help"], ["list"], ["table", "--db", DATABASE]]:
        seconds = median(bench.cost(*words).seconds for _ in range(21))
        report(f"{words[0]}, ms", seconds * 1e3, 20, at_most=True)
        log = subprocess.run([PROGRAM, *words], env=os.environ | {"LD_DEBUG": "files"},
                             capture_output=True, text=True, check=True).stderr
        drivers = set(re.findall(r"file=\S*(libcuda|libnvidia|libnvrtc|libOpenCL|libpocl)", log))
        report(f"{words[0]}, drivers loaded", len(drivers), 0, at_most=True)


def quick() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for name, must, goal in [("first run", 90, 30), ("later run", 30, 10)]:
            seconds = cost("quick", PORTMARK_CACHE=cache, POCL_CACHE_DIR=f"{cache}/pocl").seconds
            report(f"quick suite, {name}, s", seconds, must, goal, at_most=True)


def standard() -> None:
    """On the first GPU, with nothing compiled yet. Sampling and the energy passes are measuring."""
    for device in gpus()[:1]:
        with tempfile.TemporaryDirectory() as cache:
            seconds = cost("standard", "--device", device, PORTMARK_CACHE=cache).seconds
        readings = [json.loads(row["readings"] or "{}") for row in listing("table")]
        measuring = sum(one.get("sampling_seconds", 0) + one.get("energy_pass", 0) for one in readings)
        report(f"standard suite on {device}, s", seconds, 300, 120, at_most=True)
        report("of that not measuring, s", seconds - measuring, 120, at_most=True)


def memory() -> None:
    size = 836_900_000
    for device in listing("devices"):
        words = ["rs.encode", "--device", device["device"], "--variant", "tuned", "--set", "budget=0.01"]
        idle = cost(*words, "--set", "size=1").peak_bytes
        for k, m in [(30, 3), (2, 4)]:
            peak = cost(*words, f"--set=k={k}", f"--set=m={m}", f"--set=size={size}").peak_bytes
            report(f"{device['device']} {k}+{m}, peak memory over inputs plus outputs",
                   (peak - idle) / (size * (k + m) / k), 2.5, at_most=True)


PARTS = [start, quick, standard, memory]
