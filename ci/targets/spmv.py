"""SpMV against cuSPARSE and MKL, the reader against SciPy, and the host's memory.

The parts on real matrices take them from $PORTMARK_TEST_DATA/matrices.
"""

import importlib.util
import json
import os
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean, median

from bench import PROGRAM, Row, best, can_compare, cost_of_run, gpus, listing, report, run, scratch, where

STRUCTURED = ["grid7", "grid27", "fem"]
SCATTERED = ["road", "circuit", "uniform", "powerlaw", "lp"]
CUSPARSE = ["cusparse-csr", "cusparse-coo", "cusparse-sell"]
REAL = Path(os.environ.get("PORTMARK_TEST_DATA", ""), "matrices")


def products(matrices: list[str], device: str, peers: list[str], *more: str) -> list[Row]:
    return run("spmv", "--device", device, *(f"--set=matrix={name}" for name in matrices),
               *(f"--variant={name}" for name in ["tuned", *peers]), *more)


def ratios(rows: list[Row], device: str, rivals: list[str], rival_device: str = "",
           matrices: list[str] | None = None) -> list[float]:
    """For each matrix, `tuned` against the best of the rivals."""
    theirs = [row for row in where(rows, device=rival_device or device) if row["variant"] in rivals]
    return [row["throughput"] / best(theirs, problem=row["problem"])
            for row in where(rows, workload="spmv", device=device, variant="tuned")
            if matrices is None or row["matrix"] in matrices]


def gpu() -> None:
    if not can_compare("cuda:0" in gpus(), "a CUDA device"):
        return
    rows = products(STRUCTURED + SCATTERED, "gpu", CUSPARSE)
    report("structured, against cuSPARSE CSR",
           geometric_mean(ratios(rows, "cuda:0", CUSPARSE[:1], matrices=STRUCTURED)), 1.7, 2.5)
    report("structured, against the best of cuSPARSE",
           geometric_mean(ratios(rows, "cuda:0", CUSPARSE, matrices=STRUCTURED)), 1.35, 2)
    scattered = ratios(rows, "cuda:0", CUSPARSE, matrices=SCATTERED)
    report("scattered, against the best of cuSPARSE", geometric_mean(scattered), 1.1, 2)
    report("scattered, the worst matrix", min(scattered), 0.95)
    unit = where(rows, device="cuda:0")[0]["unit"]
    for device in {row["device"] for row in where(rows, unit=unit, backend="opencl")}:
        report(f"{device} against cuda:0",
               geometric_mean(ratios(rows, device, ["tuned"], "cuda:0")), 0.95, 1)


def gpu_real() -> None:
    if can_compare("cuda:0" in gpus() and REAL.is_dir(), "a CUDA device and the real matrices"):
        rows = products([str(REAL)], "cuda:0", CUSPARSE, "--set=budget=0.05")
        report("real matrices, in cache, against the best of cuSPARSE",
               geometric_mean(ratios(rows, "cuda:0", CUSPARSE)), 1, 2)


def cpu() -> None:
    rows = products(STRUCTURED + SCATTERED, "cpu", ["mkl"], "--set=budget=0.2")
    if can_compare(bool(where(rows, variant="mkl")), "MKL"):
        each = ratios(rows, "cpu", ["mkl"])
        report("against MKL", geometric_mean(each), 1.5, 2)
        report("against MKL, the worst matrix", min(each), 0.95)


def cpu_real() -> None:
    rows = products([str(REAL)], "cpu", ["mkl"], "--set=budget=0.05") if REAL.is_dir() else []
    if can_compare(bool(where(rows, variant="mkl")), "MKL and the real matrices"):
        report("real matrices, against MKL", geometric_mean(ratios(rows, "cpu", ["mkl"])), 1, 1.5)


def large_file() -> str:
    """500 MB of random entries, column by column as the collection stores them."""
    import numpy
    import scipy

    path = Path(scratch.name, "large.mtx")
    if not path.exists():
        random, size, count = numpy.random.default_rng(1), 1_000_000, 14_200_000
        places = random.integers(0, size, (2, count))
        scipy.io.mmwrite(path, scipy.sparse.csc_array((random.uniform(-1, 1, count), tuple(places))))
    return str(path)


def reading() -> None:
    if not can_compare(importlib.util.find_spec("scipy"), "SciPy"):
        return
    import scipy

    if not can_compare([int(part) for part in scipy.__version__.split(".")[:2]] >= [1, 12],
                       "SciPy 1.12 or later"):
        return
    path, ours, theirs = large_file(), [], []
    for _ in range(7):
        ours.append(float(subprocess.check_output([Path(PROGRAM).with_name("read-matrix"), path])))
        start = time.perf_counter()
        matrix = scipy.io.mmread(path).tocsr()
        theirs.append(time.perf_counter() - start)
        del matrix
    report(f"reading 500 MB in {median(ours):.2f} s, against SciPy {scipy.__version__}",
           median(theirs) / median(ours), 1, 2)


def memory() -> None:
    """The peak of a run of every variant, less four vectors: x, y, the right y and its bounds."""
    for device, matrix in [("cpu", "road"), ("cpu", "powerlaw"), ("opencl", "road")]:
        spent = cost_of_run("roof.copy", "spmv", f"--set=matrix={matrix}", "--set=budget=0.001",
                            f"--device={device}", "--set=size=256MiB")  # a larger roof would be the peak
        if not can_compare(spent.status == 0, f"a run on {device} that ends well"):
            continue
        traits = json.loads(where(listing("table"), workload="spmv")[0]["traits"])
        vectors = 8 * (traits["columns"] + 3 * traits["rows"])
        report(f"{matrix} on {device}, the host's bytes for each entry",
               (spent.peak_bytes - vectors) / traits["entries"], 60, at_most=True)


PARTS = [gpu, gpu_real, cpu, cpu_real, reading, memory]
