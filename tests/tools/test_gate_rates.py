"""The script that measures the gate's rates, on a folder of runs that it need not make."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.made_up import profile, results, save, site, timed

SCRIPT = Path(__file__).parents[2] / "tools" / "scripts" / "gate_rates" / "rates.py"


@pytest.mark.parametrize(("last_us", "alarms"), [(100, 0), (200, 4)])
def test_a_kept_folder_is_judged_again(build, tmp_path, last_us, alarms):
    def run(time):
        return results(timed("f/v", time, timing_mode="graph"))

    for number, us in enumerate([100] * 4 + [last_us], start=1):
        save(tmp_path / f"one-round-{number}.json", run([us]))
        save(tmp_path / f"five-rounds-{number}.json", run(100))
        save(tmp_path / f"profile-one-round-{number}.json", profile(site("f", 10, [100])))
        save(tmp_path / f"profile-five-rounds-{number}.json", profile(site("f", 10, 100)))
    for name in ("slowed-trial", "slowed"):
        save(tmp_path / f"{name}.json", run(103))
    command = [sys.executable, SCRIPT, tmp_path, f"--build={build}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == (alarms != 0), done.stderr
    assert f"\none-round: of 20 comparisons of 1 times, {alarms} exit 1 and 0 exit 2" in done.stdout
    assert "1 slowed by 3.0% (3.0% to 3.0%), against each of 5 runs: 5 slower" in done.stdout
