"""The report: its speed, its pages in a browser, and its portability figures against P3's."""

import importlib.util
import io
import json
import re
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import bench

HERE = Path(__file__).parent
AWKWARD = " \"a\" `b` x_y <i> 5% 日本語 Проверка\nWWW"


def portmark(database: Path, *words: str) -> str:
    return subprocess.run([bench.PROGRAM, *words, "--db", database], check=True,
                          capture_output=True, text=True).stdout


def campaign(hosts: int, runs: int, matrices: int, extras: bool = False, name: str = "") -> Path:
    """A database of made-up runs, in a folder of its own."""
    path = Path(tempfile.mkdtemp(dir=bench.scratch.name)) / "campaign.db"
    portmark(path, "run", "roof.launch", "--device", "cpu", "--set", "budget=0.001")
    with sqlite3.connect(path) as database:
        for table in "rounds", "cases", "plans", "devices", "runs", "problems":
            database.execute(f"DELETE FROM {table}")
        database.execute("CREATE TEMP TABLE size AS SELECT ? hosts, ? runs, ? matrices, ? extras,"
                         " ? name", (hosts, runs, matrices, extras, name))
        database.executescript((HERE.parents[1] / "tests/report/campaign.sql").read_text())
    return path


def timed(database: Path) -> tuple[float, float]:
    """The seconds of a report, and the megabytes of its largest process."""
    spent = bench.cost("report", "all", "--db", database, "-o", database.parent / "site")
    if spent.status != 0 or not (database.parent / "site/figures/summary.pdf").exists():
        raise SystemExit("the report failed, or gnuplot is missing")
    shutil.rmtree(database.parent)
    return spent.seconds, spent.peak_bytes / 1e6


def standard() -> None:
    seconds, _ = timed(campaign(1, 1, 8))
    bench.report("the standard suite on 4 devices, with energy: seconds", seconds, 5, 2,
                 at_most=True)


def large(name: str, database: Path) -> None:
    seconds, megabytes = timed(database)
    bench.report(f"{name}: seconds", seconds, 30, at_most=True)
    bench.report(f"{name}: MB", megabytes, 500, at_most=True)


def matrices() -> None:
    large("103,215 cases, 1,100 matrices on 12 devices and 3 sets", campaign(3, 1, 1100, True))


def runs() -> None:
    large("100,646 cases, in 182 runs", campaign(1, 182, 8, True))


def inspect(site: Path) -> dict:
    """What report.html finds in the site's figures and pages."""
    files = {"figures": sorted(f"figures/{path.name}" for path in site.glob("figures/*.svg")),
             "pages": sorted(path.name for path in site.glob("*.html"))}
    probe = site / "probe.html"
    probe.write_text((HERE / "report.html").read_text().replace("FILES", json.dumps(files)))
    page = subprocess.run(
        ["chromium", "--headless", "--no-sandbox", "--allow-file-access-from-files",
         "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
         f"--user-data-dir={site.parent / 'profile'}", "--virtual-time-budget=600000",
         "--dump-dom", probe.as_uri()], check=True, capture_output=True, text=True).stdout
    return json.loads(re.search("<output>(.*)</output>", page, re.DOTALL)[1])


def browser() -> None:
    if not bench.can_compare(shutil.which("chromium"), "Chromium"):
        return
    for name, database, selection in (
            ("1 device, 3 matrices", campaign(1, 1, 3), "device=cpu"),
            ("4 devices, 40 runs, awkward names", campaign(1, 40, 3, True, AWKWARD), "all"),
            ("12 devices, 500 matrices", campaign(3, 1, 500), "all")):
        portmark(database, "report", selection, "-o", str(database.parent / "site"))
        found = inspect(database.parent / "site")
        bench.report(f"{name}: faults in {found['labels']} labels, {found['tables']} tables",
                     len(found["faults"]), 0, at_most=True)
        for fault in found["faults"][:10]:
            print(f"    {fault}")


def p3() -> None:
    if not bench.can_compare(importlib.util.find_spec("p3analysis"), "p3analysis"):
        return
    import pandas
    from p3analysis.metrics import application_efficiency, pp

    database = campaign(2, 2, 8)
    export = pandas.read_csv(io.StringIO(portmark(database, "export", "all", "--format", "p3")))
    ours = json.loads(portmark(database, "table", "all", "--portability", "--format", "json"))
    by_variant = export.groupby(["problem", "variant", "platform"], as_index=False)["fom"].min()
    by_variant["application"] = by_variant["variant"] + "/any"
    # The library takes one problem at a time.
    theirs = {(problem, row["application"]): row["app pp"]
              for table in (export, by_variant) for problem, rows in table.groupby("problem")
              for row in pp(application_efficiency(rows)).to_dict("records")}
    gaps = [abs(row["application_pp"] - theirs[row["problem"], row["application"]]) for row in ours]
    bench.report(f"largest difference in {len(gaps)} figures", max(gaps), 1e-12, at_most=True)


PARTS = [standard, matrices, runs, browser, p3]
