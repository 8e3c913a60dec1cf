"""Ranks `tuned` on the problems of gaps.ini by its distance from the aim, the worst first.

The aim is the roof or twice the best peer, whichever is nearer. Without either it is twice `plain`.
"""

import json
from pathlib import Path

from bench import Row, gpus, report, run, where

SUITE = str(Path(__file__).with_suffix(".ini"))
VARIANTS = ["tuned", "plain", "isal", "mkl", "cusparse-csr", "cusparse-coo", "cusparse-sell"]


def standing(row: Row, rows: list[Row]) -> tuple[float, str]:
    """The share of the aim, and what that is."""
    shares = [(row["roof_fraction"], "the roof")] if row["roof_fraction"] else []
    if row["peer_ratio"]:
        shares.append((row["peer_ratio"] / 2, f"2x {row['peer']}"))
    plain = where(rows, variant="plain", problem=row["problem"], device=row["device"])
    return max(shares) if shares else (plain[0]["seconds"] / row["seconds"] / 2, "2x plain")


def rank(device: str) -> None:
    rows = run(SUITE, "--device", device, "--set", "budget=0.02",
               *(f"--variant={variant}" for variant in VARIANTS))
    tuned = [row for row in where(rows, variant="tuned") if not row["workload"].startswith("roof.")]
    for row in sorted(tuned, key=lambda row: standing(row, rows)):
        share, aim = standing(row, rows)
        params = " ".join(map(str, json.loads(row["params"]).values()))
        report(f"{device} {row['workload']} {params}, of {aim}", share, goal=1)


def cuda() -> None:
    for device in gpus():
        if device.startswith("cuda"):
            rank(device)


def opencl() -> None:
    for device in gpus():
        if device.startswith("opencl"):
            rank(device)


def cpu() -> None:
    rank("cpu")


PARTS = [cuda, opencl, cpu]
