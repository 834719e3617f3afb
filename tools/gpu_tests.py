#!/usr/bin/env python3
"""Runs all the tests on a GPU, from a build that was made on another machine.

`pack` makes one archive of a build. `run`, in a checkout of the same commit, runs it there.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# With the number of parts in which each is run.
GOOGLE_TESTS = {"tests/unit_tests": 1, "tests/kernel_tests": 1, "tests/case_tests": 4}
OTHER_PROGRAMS = [
    "examples/sort_example",
    "examples/topk_example",
    "tests/checker/programs/libwrapped_library.so",
    "tests/checker/programs/other_architecture",
    "tests/checker/programs/plain_scenarios",
    "tests/checker/programs/scenarios",
    "tests/cubscope_faulty",
    "tests/cubscope_from_ptx",
    "tests/libfake_nvml.so",
    "tests/libpython_frames.so",
    "tests/profiler/busy_host",
    "tests/profiler/pasted",
    "tools/cubscope_slowed",
]
# Tests read these programs' debug information.
NOT_STRIPPED = [
    "tests/checker/programs/callers",
    "tests/checker/programs/crashes",
    "tests/checker/programs/spellings",
    "tests/profiler/lookalikes",
    "tests/profiler/play",
    "tests/profiler/programs",
    "tests/unit_tests",
]
PYTEST = [shutil.which("pytest-3") or "pytest", "-q", "-p", "no:cacheprovider"]
NO_TESTS = 5  # pytest's exit status
TESTS_A_JOB = 12
JOBS_A_LINE = 10

Results = list[tuple[str, str, str]]  # The outcome, name and message of each test.


def pack(build: Path, archive: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install = ["cmake", "--install", str(build), "--strip", "--prefix", str(folder / "prefix")]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        for library in folder.rglob("*.a"):
            library.unlink()
        (folder / "cubscope").symlink_to("prefix/bin/cubscope")
        for program in [*GOOGLE_TESTS, *OTHER_PROGRAMS]:
            (folder / program).parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(["strip", "-o", folder / program, build / program], check=True)
        for program in NOT_STRIPPED:
            shutil.copy(build / program, folder / program)
        for headers in build.glob("cccl-3.5/nvidia/cu13/include/cccl"):
            shutil.copytree(headers, folder / "cccl")
        # The other machine may have other versions of these.
        linked = subprocess.check_output(["ldd", build / "cubscope"], text=True)
        for path in re.findall(r"/\S+/lib(?:benchmark|dw|elf|fmt)\.so\S*", linked):
            shutil.copy(path, folder)
        # Three programs have the same kernels, which a long window packs once.
        window = os.environ | {"XZ_OPT": "--lzma2=preset=0,dict=192MiB"}
        subprocess.run(["tar", "-cJf", archive, "-C", folder, "."], env=window, check=True)


def google_jobs(build: Path) -> list[list[str]]:
    jobs = []
    for program, parts in GOOGLE_TESTS.items():
        for part in range(parts):
            shard = [f"GTEST_TOTAL_SHARDS={parts}", f"GTEST_SHARD_INDEX={part}"]
            jobs.append(["env", *shard, str(build / program), "--gtest_output=xml:{}"])
    return jobs


def pytest_jobs(build: Path, tests: list[str], marker: str, size: int) -> list[list[str]]:
    command = [*PYTEST, f"--build={build}", "-m", marker]
    collect = [*command, "--collect-only", *tests]
    done = subprocess.run(collect, cwd=ROOT, text=True, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, NO_TESTS):
        sys.exit(done.stdout)
    names = [line for line in done.stdout.splitlines() if "::" in line]
    count = -(-len(names) // size)
    # Dealt out in turn, since neighbours take about as long.
    return [[*command, "--junitxml={}", *names[first::count]] for first in range(count)]


def run_job(command: list[str]) -> Results:
    with tempfile.NamedTemporaryFile(suffix=".xml") as report:
        words = [
            word.replace("={}", f"={report.name}").replace(":{}", f":{report.name}")
            for word in command
        ]
        done = subprocess.run(
            words, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False
        )
        tests = []
        for case in ET.fromstring(Path(report.name).read_text() or "<none/>").iter("testcase"):
            marks = [mark for mark in case if mark.tag in ("failure", "error", "skipped")]
            outcome = (
                "passed" if not marks else "skipped" if marks[0].tag == "skipped" else "failed"
            )
            message = marks[0].get("message", "") if marks else ""
            tests.append((outcome, f"{case.get('classname')}.{case.get('name')}", message))
    if done.returncode != 0 and all(outcome != "failed" for outcome, _, _ in tests):
        tests.append(("failed", " ".join(words[:4]), (done.stdout + done.stderr)[-2000:]))
    return tests


def run_jobs(shared: list[list[str]], alone: list[list[str]], workers: int) -> Iterator[Results]:
    with ThreadPoolExecutor(workers) as pool:
        for job in as_completed(pool.submit(run_job, job) for job in shared):
            yield job.result()
    yield from map(run_job, alone)


def tally(tests: Results, start: float) -> str:
    counts = Counter(outcome for outcome, _, _ in tests)
    parts = (f"{counts[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped"))
    return f"{', '.join(parts)} in {time.monotonic() - start:.0f} s"


def run(archive: Path, folder: Path, workers: int, only: list[str]) -> bool:
    start = time.monotonic()
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-xJf", archive, "-C", folder], check=True)
    libraries = [
        str(folder),
        str(folder / "tests" / "checker" / "programs"),
        os.getenv("LD_LIBRARY_PATH"),
    ]
    os.environ |= {
        "CUBSCOPE_REQUIRE_GPU": "1",
        "CUBSCOPE_LIBRARY": str(next(folder.rglob("libcubscope_checker.so"))),
        "LD_LIBRARY_PATH": ":".join(filter(None, libraries)),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    if (folder / "cccl").exists():
        os.environ["CUBSCOPE_TUNING_CCCL"] = str(folder / "cccl")
    jobs = [] if only else google_jobs(folder)
    chosen = only or ["tests"]
    jobs += pytest_jobs(folder, chosen, "slow", 1)
    jobs += pytest_jobs(folder, chosen, "not slow and not alone", TESTS_A_JOB)
    alone = pytest_jobs(folder, chosen, "alone", sys.maxsize)
    tests = []
    # Printed as they come, since the run may be cut short.
    for done, results in enumerate(run_jobs(jobs, alone, workers), start=1):
        tests += results
        for outcome, name, message in results:
            if outcome == "failed":
                print(f"FAILED {name}\n{message[:2000]}", flush=True)
        if done % JOBS_A_LINE == 0 or done == len(jobs):
            print(f"{done} of {len(jobs) + len(alone)} jobs: {tally(tests, start)}", flush=True)

    reasons = Counter(
        message.strip().splitlines()[-1]
        for outcome, _, message in tests
        if outcome == "skipped" and message.strip()
    )
    for reason, count in reasons.items():
        print(f"SKIPPED {count}: {reason}")
    print(tally(tests, start))
    outcomes = {outcome for outcome, _, _ in tests}
    return "passed" in outcomes and "failed" not in outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["pack", "run"])
    parser.add_argument("archive", type=Path, help="such as tests.tar.xz")
    parser.add_argument("--build", type=Path, default=Path("build"), help="to pack")
    parser.add_argument("--into", type=Path, default=Path("build-unpacked"), help="to run from")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 12))
    parser.add_argument("--only", nargs="+", default=[], help="these files or folders of pytest's")
    arguments = parser.parse_args()
    if arguments.action == "pack":
        pack(arguments.build, arguments.archive.resolve())
    elif not run(arguments.archive, arguments.into.resolve(), arguments.jobs, arguments.only):
        sys.exit(1)


if __name__ == "__main__":
    main()
