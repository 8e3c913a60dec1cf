"""What the target files share: running portmark, picking rows, and printing figures."""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, Any]

PROGRAM = os.environ.get("PORTMARK", str(Path(__file__).parents[2] / "build" / "portmark"))
scratch = tempfile.TemporaryDirectory()
DATABASE = os.environ.get("PORTMARK_DB", f"{scratch.name}/targets.db")
missed: list[str] = []


def listing(*words: str) -> list[Row]:
    """The rows that a command prints. A command that fails ends the script."""
    done = subprocess.run([PROGRAM, *words, "--format", "json", "--db", DATABASE],
                          capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"portmark {' '.join(words)}:\n{done.stderr}")
    return json.loads(done.stdout)


def run(*words: str) -> list[Row]:
    """The cases of a new run. Each row also holds its parameters and settings by name."""
    if not any("energy" in word for word in words):
        words += ("--set", "energy=off")
    return [json.loads(row["settings"]) | json.loads(row["params"]) | row
            for row in listing("run", *words)]


class Cost(NamedTuple):
    status: int
    seconds: float
    peak_bytes: int  # of its largest process


def cost(*words: str | Path, **options: Any) -> Cost:
    """Runs a command to its end. `options` go to Popen; by default its output is dropped."""
    start = time.monotonic()
    process = subprocess.Popen([PROGRAM, *words], **({"stdout": subprocess.DEVNULL} | options))
    _, status, usage = os.wait4(process.pid, 0)
    return Cost(os.waitstatus_to_exitcode(status), time.monotonic() - start, usage.ru_maxrss * 1024)


def cost_of_run(*words: str, **variables: str) -> Cost:
    """The same for `run`, without its progress, and with more environment variables."""
    return cost("run", *words, "--db", DATABASE, stderr=subprocess.DEVNULL, env=os.environ | variables)


def suite(text: str) -> str:
    """The path of a new suite file with this text."""
    with tempfile.NamedTemporaryFile("w", suffix=".ini", dir=scratch.name, delete=False) as file:
        file.write(text)
    return file.name


def where(rows: list[Row], **values: Any) -> list[Row]:
    """The rows that are ok and have these values."""
    return [row for row in rows
            if row["status"] == "ok" and all(row.get(key) == values[key] for key in values)]


def best(rows: list[Row], column: str = "throughput", **values: Any) -> float:
    return max(row[column] for row in where(rows, **values))


@functools.cache
def gpus() -> list[str]:
    """Each GPU through each backend."""
    devices = listing("devices")
    cpu = next(device["hardware"] for device in devices if device["device"] == "cpu")
    return [device["device"] for device in devices if device["hardware"] != cpu]


def can_compare(needed: object, what: str) -> bool:
    if not needed:
        print(f"  not measured: this needs {what}")
    return bool(needed)


def report(name: str, figure: float, must: float | None = None, goal: float | None = None,
           at_most: bool = False) -> None:
    """Prints a figure. With `at_most`, the targets are upper limits."""
    def verdict(label: str, target: float | None) -> str:
        if target is None:
            return ""
        met = figure <= target if at_most else figure >= target
        if not met and label == "must":
            missed.append(name)
        return f"{label} {target:g} {'met' if met else 'MISSED'}"

    print(f"  {name:<64} {figure:>9.4g}  {verdict('must', must):<18} {verdict('goal', goal)}".rstrip(),
          flush=True)
