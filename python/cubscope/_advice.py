"""Times lines of Python on copies of a program's data, for `cubscope profile`.

It runs in the program's own Python, and is given a file with a sample a line. For each it prints
the time of every statement, of which the first is the program's own, and how its results compare.
"""

import importlib
import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

SAMPLES = 9
OUTPUTS = ("values", "indices")
Names = dict[str, Any]


class Torch:
    def __init__(self, device: int) -> None:
        self.module = importlib.import_module("torch")
        self.module.cuda.set_device(device)

    def load(self, sample: Names) -> Any:
        data = bytearray(Path(sample["path"]).read_bytes())
        keys = self.module.frombuffer(data, dtype=getattr(self.module, sample["type"]))
        return keys.reshape(sample["shape"]).cuda()

    def microseconds(self, call: Callable[[], None]) -> list[float]:
        """As a graph, since a profile's times are the GPU's alone."""
        cuda = self.module.cuda
        graph = cuda.CUDAGraph()
        with cuda.graph(graph):
            call()
        events = [cuda.Event(enable_timing=True) for _ in range(SAMPLES + 1)]
        cuda._sleep(5_000_000)  # Cycles, in which the host queues them all.
        for event in events:
            graph.replay()
            event.record()
        cuda.synchronize()
        return [
            1000 * start.elapsed_time(end) for start, end in zip(events, events[1:], strict=False)
        ]

    def rises(self, keys: Any) -> Any:
        return keys.sort(stable=True).values

    def take(self, keys: Any, indices: Any) -> Any:
        return keys.gather(-1, indices)


class CuPy:
    def __init__(self, device: int) -> None:
        self.module = importlib.import_module("cupy")
        self.module.cuda.Device(device).use()

    def load(self, sample: Names) -> Any:
        return self.module.fromfile(sample["path"], sample["type"]).reshape(sample["shape"])

    def microseconds(self, call: Callable[[], None]) -> list[float]:
        cuda = self.module.cuda
        events = [cuda.Event() for _ in range(SAMPLES + 1)]
        for event in events:
            call()
            event.record()
        events[-1].synchronize()
        pairs = zip(events, events[1:], strict=False)
        return [1000 * cuda.get_elapsed_time(start, end) for start, end in pairs]

    def rises(self, keys: Any) -> Any:
        return self.module.sort(keys)

    def take(self, keys: Any, indices: Any) -> Any:
        return self.module.take_along_axis(keys, indices, -1)


def are_equal(first: Any, second: Any) -> bool:
    if (first.dtype, first.shape) != (second.dtype, second.shape):
        return False
    return bool(((first == second) | ((first != first) & (second != second))).all())


def compare(framework: Torch | CuPy, own: Names, other: Names, is_ordered: bool) -> str:
    """`equal`; `ties` if only keys that tie have changed places; or `different`."""
    outputs = [name for name in OUTPUTS if name in own]
    if all(are_equal(own[name], other[name]) for name in outputs):
        return "equal"
    if "indices" not in own or own["indices"].shape != other["indices"].shape:
        return "different"
    expected, taken = (framework.take(own["keys"], names["indices"]) for names in (own, other))
    indices = framework.rises(other["indices"])
    is_right = are_equal(other.get("values", taken), taken)
    is_right &= bool((indices[..., 1:] != indices[..., :-1]).all())
    if not is_ordered:
        expected, taken = framework.rises(expected), framework.rises(taken)
    return "ties" if is_right and are_equal(expected, taken) else "different"


def measure(sample: Names) -> list[Names]:
    name = sample["framework"]
    framework = Torch(sample["device"]) if name == "torch" else CuPy(sample["device"])
    ours = importlib.import_module(f"cubscope.{name}")
    keys = framework.load(sample)
    results: list[Names] = []
    own: Names = {}
    for statement in sample["statements"]:
        names = {name: framework.module, "cubscope": sys.modules["cubscope"], "keys": keys}
        code = compile(statement["code"], "<advice>", "exec")
        if statement["is_rerouted"]:
            ours.enable()
        try:
            exec(code, names)
            times = framework.microseconds(lambda: exec(code, dict(names)))  # noqa: B023
        finally:
            if statement["is_rerouted"]:
                ours.disable()
        own = own or names
        result = compare(framework, own, names, sample["is_ordered"])
        results.append({"us": statistics.median(times), "result": result})
    return results


def main() -> None:
    for line in Path(sys.argv[1]).read_text().splitlines():
        try:
            answer: Names = {"statements": measure(json.loads(line))}
        except Exception as error:  # The profile says why a site has no advice.
            answer = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
        print(json.dumps({"cubscope": answer}), flush=True)


if __name__ == "__main__":
    main()
