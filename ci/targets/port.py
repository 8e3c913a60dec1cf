"""Ported Fortran against the tuned ocean kernels and against gfortran, and the time to port."""

import os
import statistics
from pathlib import Path

from bench import Row, best, cost, gpus, report, run, scratch, suite

EXAMPLES = Path(__file__).parents[2] / "examples" / "pop"
ROUTINES = {"state": "seawater", "buoydiff": "seawater", "ddmix": "seawater", "hdifft": "lateral",
            "advt": "lateral", "impvmixt": "vertical", "barotropic": "lateral"}
# On a node without gfortran, $PORTMARK_PORTED names where the seven folders are.
FOLDERS = Path(os.environ.get("PORTMARK_PORTED", scratch.name)).resolve()


def run_keeping_memory(*words: str) -> list[Row]:
    """Otherwise gfortran's work arrays go back to the system after each call, and most of its time is page faults."""
    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4000000000"
    rows = run(*words)
    del os.environ["GLIBC_TUNABLES"]
    return rows


def ported(routine: str, block: tuple[int, int, int] = (904, 1204, 42)) -> str:
    """A suite's section, at the standard size."""
    folder = FOLDERS / routine
    if not folder.exists():
        cost("port", EXAMPLES / f"{ROUTINES[routine]}.f90", "--routine", routine, "-o", folder)
    sizes = (3600, 2400) if routine == "barotropic" else block
    return f"[{folder}]\n" + "".join(f"n{axis} = {size}\n" for axis, size in zip("xyz", sizes))


def tuned(routine: str) -> str:
    return f"[pop.{routine}]\ngrid = {'tx0.1' if routine == 'barotropic' else 'tx0.1-block'}\n"


def gpu() -> None:
    """Each backend against `tuned` through the first."""
    if not gpus():
        return
    rows = run_keeping_memory(
        suite("".join(f"{ported(routine)}{tuned(routine)}device = {gpus()[0]}\n" for routine in ROUTINES)),
        "--device", "gpu", "--variant", "ported", "--variant", "tuned", "--rounds", "1", "--set", "budget=0.03")
    for device in gpus():
        shares = []
        for routine in ROUTINES:
            ours = best(rows, "seconds", workload=routine, device=device)
            shares.append(best(rows, "seconds", workload=f"pop.{routine}") / ours)
            report(f"{device} {routine}, {ours * 1e3:.3g} ms, share of tuned", shares[-1])
        report(f"{device}, geometric mean", statistics.geometric_mean(shares), 0.6, 0.9)


def cpu() -> None:
    """On the grid gx1, where gfortran's work arrays still fit in the caches."""
    rows = run_keeping_memory(
        suite("".join(ported(routine, (320, 384, 60)) for routine in ROUTINES)), "--device", "cpu",
        "--rounds", "1", "--set", "threads=1", "--set", "budget=0.2")
    for routine in ROUTINES:
        ours = best(rows, "seconds", workload=routine, variant="ported")
        report(f"{routine}, {ours * 1e3:.3g} ms, speed over gfortran -O3",
               best(rows, "seconds", workload=routine, variant="fortran") / ours, 1)


def long_routine(lines: int) -> str:
    """Whole-array statements and WHERE in one loop over levels."""
    body = "".join(f"""\
    w{n % 8} = {n}d-4*t(:,:,k) + w{(n + 7) % 8}/2
    where (k <= kmt)
      out(:,:,k) = out(:,:,k)/2 + w{n % 8}(1:nx,1:ny)*t(2:,1:ny,k)
    end where
""" for n in range(lines // 4))
    return f"""subroutine long(nx, ny, nz, kmt, t, out)
  integer :: nx, ny, nz, k, kmt(nx,ny)
  real(8) :: t(0:nx+1,0:ny+1,nz), out(nx,ny,nz)
  real(8), dimension(0:nx+1,0:ny+1) :: w0, w1, w2, w3, w4, w5, w6, w7
  do k = 1, nz
    w7 = 0
{body}  end do
end subroutine
"""


def time() -> None:
    """The whole command, with gfortran's check and its build of the reference."""
    source = Path(scratch.name) / "long.f90"
    source.write_text(long_routine(2000))
    spent = cost("port", source, "-o", Path(scratch.name) / "long",
                 env=os.environ | {"PORTMARK_CACHE": f"{scratch.name}/cache"})
    report("porting one routine of 2,000 lines, seconds", spent.seconds if spent.status == 0 else float("inf"), 2,
           at_most=True)


PARTS = [gpu, cpu, time]
