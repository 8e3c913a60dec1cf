"""A workload in a folder: the example's share of the roof, and what its builds cost."""

import tempfile

from bench import cost, cost_of_run, report, run, scratch, where

FOLDER = f"{scratch.name}/smooth"
cost("new", FOLDER)


def roof() -> None:
    for row in where(run(FOLDER, "--set=nx=8192", "--set=ny=8192", "--set=budget=0.2"), workload="smooth"):
        report(f"{row['device']}, the example's share of the roof", row["roof_fraction"])


def builds() -> None:
    """A tiny problem on the CPU, so that little else takes time."""
    with tempfile.TemporaryDirectory() as cache:
        for name in ["first run", "later run"]:
            spent = cost_of_run(FOLDER, "--device=cpu", "--set=ny=1", "--set=budget=0.001", PORTMARK_CACHE=cache)
            report(f"{name}, s", spent.seconds)


PARTS = [roof, builds]
