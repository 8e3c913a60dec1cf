"""The ocean kernels against the roofs and the host link, and their gain over `plain`."""

from bench import Row, best, cost_of_run, gpus, listing, report, run, suite, where

KERNELS = ["state", "buoydiff", "ddmix", "kpp", "hdifft", "advt", "impvmixt", "barotropic"]
GPU_MUSTS = {"state": 0.9, "impvmixt": 0.7}
BUSIER_DIRECTION = {"state": 3, "buoydiff": 2, "ddmix": 4}  # the fields that go that way
FIELD_GB = 904 * 1204 * 42 * 8 / 1e9


def standard(kernels: list[str], settings: str) -> str:
    return suite("".join(
        f"[pop.{kernel}]\ngrid = {'tx0.1' if kernel == 'barotropic' else 'tx0.1-block'}\n{settings}\n"
        for kernel in kernels))


def describe(rows: list[Row], row: Row) -> str:
    plain = best(rows, workload=row["workload"], device=row["device"], variant="plain")
    return (f"{row['device']} {row['workload']}, {row['seconds'] * 1e3:.3g} ms, "
            f"{row['throughput'] / plain:.2f}x plain")


def tuned(rows: list[Row], kernel: str, **values: str) -> list[Row]:
    return where(rows, workload=f"pop.{kernel}", variant="tuned", **values)


def gpu() -> None:
    if not gpus():
        return
    rows = run("roof.copy", standard(KERNELS, "transfer = explicit"), "--device", "gpu",
               "--variant", "plain", "--variant", "tuned", "--set", "budget=0.05")
    for kernel in KERNELS:
        for row in tuned(rows, kernel):
            copy = best(rows, workload="roof.copy", unit=row["unit"])
            report(f"{describe(rows, row)}, share of the copy roof",
                   row["traffic"] / row["seconds"] / 1e9 / copy, GPU_MUSTS.get(kernel, 0.8), 0.95)
        for row in tuned(rows, kernel, backend="opencl"):
            for cuda in tuned(rows, kernel, backend="cuda", unit=row["unit"]):
                report(f"{row['device']} {row['workload']} against CUDA",
                       cuda["seconds"] / row["seconds"], 0.95, 1)


def link() -> None:
    if not gpus():
        return
    # Other machines may share the link, so its limit is the best of several tries.
    duplex = ["roof.duplex", "--device", "gpu", "--set", "budget=0.1"]
    rows = run(*duplex)
    rows += run(*duplex, standard(list(BUSIER_DIRECTION), "transfer = explicit; mapped; streams"),
                "--variant", "tuned")
    rows += run(*duplex)
    for kernel, fields in BUSIER_DIRECTION.items():
        for row in tuned(rows, kernel, transfer="streams"):
            times = ", ".join(f"{other['transfer']} {other['total_seconds'] * 1e3:.1f}"
                              for other in tuned(rows, kernel, device=row["device"]))
            each_way = best(rows, workload="roof.duplex", unit=row["unit"]) / 2
            report(f"{row['device']} {row['workload']}, {times} ms, share of {each_way:.0f} GB/s",
                   fields * FIELD_GB / row["total_seconds"] / each_way, 0.85, 0.95)


def cpu() -> None:
    rows = run(standard(KERNELS, ""), "--device", "cpu", "--set", "budget=0.2")
    for kernel in KERNELS:
        for row in tuned(rows, kernel):
            if row["roof"] == "cache":
                print(f"  {describe(rows, row)}: no roof applies, as the data fits in the cache")
                continue
            report(f"{describe(rows, row)}, share of the {row['roof']} roof",
                   row["roof_fraction"], 0.7, 0.9)


def memory() -> None:
    """The peak of a run of both variants. The roofs that a run adds take up to 1 GiB of their own,
    so the grids are larger than that."""
    grids = {"state": "tx0.1-block", "hdifft": "tx0.1-block", "barotropic": "7200x3600"}
    for device in ["cpu", "opencl", *gpus()[:1]]:
        for kernel, grid in grids.items():
            peak = cost_of_run(f"pop.{kernel}", f"--set=grid={grid}", "--set=budget=0.001",
                               f"--device={device}").peak_bytes
            data = best(listing("table"), "traffic", workload=f"pop.{kernel}")
            report(f"pop.{kernel} on {device}, host memory over inputs plus outputs", peak / data,
                   2.5, at_most=True)


PARTS = [gpu, link, cpu, memory]
