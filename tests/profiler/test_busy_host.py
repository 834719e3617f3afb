"""The profiler's library, where one of its threads or the program's is held up, and with a
launch that is cooperative."""

import pytest


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("cooperative", 0),
        ("slow_launch", 0),
        ("slow_flush_here", 128 + 9),
        ("slow_flush_elsewhere", 128 + 9),
    ],
)
def test_each_call_is_counted_once_and_has_its_time(profile, build, name, status):
    run = profile(build / "tests" / "profiler" / "busy_host", name, flags=["--no-advice"])
    assert run.status == status, run.stderr
    assert [(site["calls"], site["gpu_us"]) for site in run.results["sites"]] == [(20, 100)]
    assert run.results["profile"]["gaps"] == []
