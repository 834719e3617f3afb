"""NVBench's medians and its CPU-only states."""

import pytest
from support.gate import gate, save_side, verdicts
from support.made_up import nvbench


def benchmark(name, device, kind="cold/time/gpu", **microseconds):
    summaries = [
        {"tag": f"nv/{kind}/{statistic}", "data": [{"name": "value", "value": str(us / 1e6)}]}
        for statistic, us in microseconds.items()
    ]
    state = {"device": device, "axis_values": None, "summaries": summaries}
    return {
        "name": name,
        "devices": [device] if "gpu" in kind else None,
        "states": [state | {"is_skipped": not summaries, "skip_reason": "not here"}],
    }


def document(*benchmarks):
    return nvbench() | {"benchmarks": list(benchmarks)}


def on_cpu(device, **microseconds):
    return benchmark("cpu", device, "cpu_only/time/cpu", **microseconds)


@pytest.mark.parametrize(
    ("base", "new", "times", "status"),
    [
        ({"mean": 105, "median": 100}, {"mean": 150, "median": 100}, (100, 100), 0),
        ({"mean": 150, "median": 100}, {"mean": 150, "median": 120}, (100, 120), 1),
        ({"mean": 120}, {"mean": 140, "median": 118}, (120, 140), 1),
        ({"mean": 120, "median": 100}, {"mean": 120}, (120, 120), 0),
    ],
)
def test_medians_are_compared_where_both_sides_have_them(cubscope, base, new, times, status):
    run = gate(cubscope, *(document(benchmark("gpu", 0, **side)) for side in (base, new)))
    (case,) = run.results["cases"]
    assert (run.status, (case["base_time"], case["new_time"])) == (status, pytest.approx(times))


@pytest.mark.parametrize(("older", "steps"), [({}, 0), ({"median": 150}, 1)])
def test_an_upgrade_to_medians_is_no_step_in_history(cubscope, older, steps):
    runs = [document(benchmark("gpu", 0, mean=150, **more)) for more in (older, {"median": 100})]
    past = save_side(cubscope.folder, "past", [runs[0]] * 4 + [runs[1]] * 4)
    trends = cubscope.with_results("history", past).results["trends"]
    assert [one["trend"] for one in trends].count("step") == steps


@pytest.mark.parametrize(("median", "verdict"), [(100, "same"), (200, "slower"), (None, "skipped")])
def test_the_device_of_a_cpu_only_state_means_nothing(cubscope, median, verdict):
    gpu = benchmark("gpu", 0, mean=100)
    base = document(gpu, on_cpu(21845, mean=100, median=100))
    new = document(gpu, on_cpu(-7, mean=100, median=median) if median else on_cpu(-7))
    run = gate(cubscope, base, new)
    assert verdicts(run) == {"gpu": "same", "cpu": verdict}
    assert run.status == (verdict != "same")


@pytest.mark.parametrize(("us", "status"), [(100, 0), (200, 1)])
def test_a_cpu_only_program_may_share_a_folder_with_others(cubscope, us, status):
    gpu = document(benchmark("gpu", 0, mean=100))
    sides = ([document(on_cpu(9, mean=time)), gpu] for time in (100, us))
    assert gate(cubscope, *sides).status == status
