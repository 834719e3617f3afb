"""Holds `cubscope.torch` to PyTorch."""

import itertools
import math
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

torch = pytest.importorskip("torch")

FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
WIDE = [*FLOATS, torch.int16, torch.int32, torch.int64]
TYPES = [*WIDE, torch.int8, torch.uint8, torch.bool]
# Around each length at which we or PyTorch change routes.
LENGTHS = [1, 2, 7, 16, 17, 32, 33, 128, 129, 1000, 4096, 4097, 9001, 40_000, 300_000]
BITS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


@pytest.fixture
def ours(gpu, package):
    import cubscope.torch

    # They remember what the routing said in other tests.
    cubscope.torch.kernels._plan_sort.cache_clear()
    cubscope.torch.kernels._plan_topk.cache_clear()
    yield cubscope.torch
    cubscope.torch.disable()


def bits_of(tensor):
    return tensor.view(BITS[tensor.itemsize])


def draw(rng, dtype, shape):
    """Any bits, so NaNs of every kind; or few keys; or numbers with some of the odd ones."""
    torch.manual_seed(rng.getrandbits(32))
    kind = rng.choice(["bits", "few", "odd"])
    if dtype == torch.bool or kind == "few":
        return torch.randint(2 if dtype == torch.bool else 5, shape, device="cuda").to(dtype)
    if kind == "bits" or not dtype.is_floating_point:
        noise = torch.randint(-(2**62), 2**62, shape, device="cuda") * 3
        return noise.to(BITS[dtype.itemsize]).view(dtype)
    odd = torch.tensor([0.0, 0.0, math.inf, math.inf, math.nan, math.nan], dtype=dtype)
    bits_of(odd)[::2] |= -(1 << (8 * dtype.itemsize - 1))
    pool = torch.cat([odd, torch.randn(rng.choice([3, 3000])).to(dtype)])
    chosen = torch.randint(len(pool), shape, device="cuda")
    return bits_of(pool).cuda()[chosen].view(dtype)


def any_tensor(rng, dtype):
    """With a dimension of it. It may be permuted, sliced, offset or expanded."""
    n = rng.choice(LENGTHS)
    others = [
        rng.choice([1, 2, 3, 5] if n > 5000 else [1, 3, 50]) for _ in range(rng.randint(0, 2))
    ]
    dim = rng.randint(0, len(others))
    shape = [*others[:dim], n, *others[dim:]]
    layout = rng.choice(["plain", "plain", "permuted", "sliced", "offset", "expanded"])
    if layout == "permuted":
        keys = draw(rng, dtype, shape[::-1]).permute(*reversed(range(len(shape))))
    elif layout == "sliced":
        keys = draw(rng, dtype, [*shape[:-1], 2 * shape[-1]])[..., ::2]
    elif layout == "offset":
        keys = draw(rng, dtype, [*shape[:-1], shape[-1] + 3])[..., 3:]
    elif layout == "expanded":
        keys = draw(rng, dtype, [1, *shape[1:]]).expand(shape)
    else:
        keys = draw(rng, dtype, shape)
    return keys, dim - rng.choice([0, len(shape)])


def assert_alike(actual, expected):
    assert (actual.dtype, actual.shape, actual.device) == (
        expected.dtype,
        expected.shape,
        expected.device,
    )
    strides = zip(actual.shape, actual.stride(), expected.stride(), strict=True)
    assert all(size < 2 or first == second for size, first, second in strides)


def assert_identical(actual, expected):
    for first, second in zip(actual, expected, strict=True):
        assert_alike(first, second)
        assert torch.equal(bits_of(first), bits_of(second))


def assert_equal_but_for_ties(keys, dim, actual, expected):
    for first, second in zip(actual, expected, strict=True):
        assert_alike(first, second)
    torch.testing.assert_close(actual[0], expected[0], rtol=0, atol=0, equal_nan=True)
    assert torch.equal(bits_of(keys).gather(dim, actual[1]), bits_of(actual[0]))
    assert torch.equal(actual[1].sort(dim).values, expected[1].sort(dim).values)


@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_sort_gives_pytorchs_result(ours, launches, dtype):
    rng = random.Random(str(dtype))
    for _ in range(120):
        keys, dim = any_tensor(rng, dtype)
        options = {"dim": dim, "descending": rng.random() < 0.5, "stable": rng.random() < 0.5}
        print(keys.shape, keys.stride(), options)
        before = keys.clone()
        actual, expected = ours.sort(keys, **options), torch.sort(keys, **options)
        if keys.size(dim) <= 32 and not options["stable"]:
            assert_equal_but_for_ties(keys, dim, actual, expected)
        else:
            assert_identical(actual, expected)
        assert torch.equal(ours.argsort(keys, **options), actual.indices)
        assert torch.equal(bits_of(keys), bits_of(before))
    assert len(launches) == 240


@pytest.mark.parametrize("dtype", WIDE, ids=str)
def test_topk_gives_pytorchs_result(ours, launches, dtype):
    rng = random.Random(str(dtype))
    for _ in range(120):
        keys, dim = any_tensor(rng, dtype)
        k = min(keys.size(dim), rng.choice([1, 2, 8, 32, 33, 50, 500, 2048, 5000]))
        largest = rng.random() < 0.5
        print(keys.shape, keys.stride(), k, dim, largest)
        actual = ours.topk(keys, k, dim, largest)
        assert_equal_but_for_ties(keys, dim, actual, torch.topk(keys, k, dim, largest))
        assert_identical(ours.topk(keys, k, dim, largest, sorted=False), actual)
    assert len(launches) == 240


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int16, torch.float32, torch.int64], ids=str)
def test_interleaved_rows_may_have_any_proportions(ours, launches, dtype):
    """Around the sides of the transpose's tile."""
    rng = random.Random(str(dtype))
    sides = [1, 2, 3, 31, 32, 33, 64, 65, 1025, 2048, 2049]
    shapes = [one for one in itertools.product([1, 3, 600], sides, sides) if math.prod(one) < 5e6]
    for shape in rng.sample(shapes, 80):
        print(shape)
        keys = draw(rng, dtype, shape)
        assert_identical(ours.sort(keys, 1, stable=True), keys.sort(dim=1, stable=True))
        if dtype in WIDE:
            k = rng.randint(1, shape[1])
            assert_equal_but_for_ties(keys, 1, ours.topk(keys, k, 1), keys.topk(k, 1))
    assert len(launches) == (160 if dtype in WIDE else 80)


def test_without_a_gpu_every_call_is_pytorchs(package):
    import cubscope.torch as ours

    keys = torch.randperm(60).view(3, 20)
    ours.enable()
    actual = *ours.sort(keys), ours.argsort(keys), *ours.topk(keys, 4), keys.msort()
    ours.disable()
    assert_identical(actual, (*keys.sort(), keys.argsort(), *keys.topk(4), keys.msort()))


def test_the_comparison_tells_a_zeros_sign_and_a_tie_from_another_key(ours):
    keys = torch.tensor([0.0, -0.0, 1.0, 1.0], device="cuda")

    def taken(*indices):
        chosen = torch.tensor(indices, device="cuda")
        return keys[chosen], chosen

    assert_equal_but_for_ties(keys, 0, taken(3, 2, 0), taken(2, 3, 0))
    with pytest.raises(AssertionError):
        assert_equal_but_for_ties(keys, 0, taken(3, 2, 1), taken(2, 3, 0))
    with pytest.raises(AssertionError):
        assert_identical(taken(0, 1)[:1], taken(1, 0)[:1])


def outcome(call):
    try:
        result = call()
    except TypeError:  # Its words depend on which arguments had names.
        return TypeError
    except (RuntimeError, IndexError, ValueError) as error:
        return type(error), str(error).splitlines()[0]
    return type(result), [
        one.tolist() for one in (result if isinstance(result, tuple) else [result])
    ]


@pytest.mark.parametrize("rerouted", [False, True])
@pytest.mark.parametrize(
    "call",
    [
        "sort(x, 2)",
        "sort(x, -3)",
        "sort(x, axis=0)",
        "sort(x, 'rows')",
        "sort(x, descending=1)",
        "sort(x[0, 0])",
        "sort(x[:0])",
        "sort(x[:, :0])",
        "sort(x.cpu())",
        "sort(x.to_sparse())",
        "sort(x.to(torch.complex64))",
        "sort(x.to(torch.uint32))",
        "sort(torch.complex(x, x).conj().imag)",
        "sort(x.tolist())",
        "sort(x, out=(x.new_empty(0), x.new_empty(0, dtype=torch.int64)))",
        "argsort(x, 5)",
        "argsort(x, stable=True, out=x.new_empty(0, dtype=torch.int64))",
        "argsort(x, axis=0, descending=True)",
        "topk(x, 0)",
        "topk(x, 41)",
        "topk(x, -1)",
        "topk(x, 2.0)",
        "topk(x, 2, 2)",
        "topk(x, 2, axis=0)",
        "topk(x[0, 0], 1)",
        "topk(x[:0], 3)",
        "topk(x.as_strided((1, 40), (2**62, 1)), 3)",
        "topk(x > 9, 3)",
        "topk(x.to(torch.int8), 3)",
        "topk(x, torch.tensor(3))",
    ],
)
def test_odd_calls_and_mistakes_end_as_in_pytorch(ours, launches, call, rerouted):
    names = {"torch": torch, "x": torch.randperm(120, device="cuda").float().view(3, 40)}
    expected = outcome(lambda: eval(f"torch.{call}", names))
    if rerouted:
        ours.enable()
    module = {"module": torch if rerouted else ours}
    assert outcome(lambda: eval(f"module.{call}", names | module)) == expected


@pytest.mark.parametrize("rerouted", [False, True])
@pytest.mark.parametrize("call", ["sort(x, 0)", "sort(x, descending=True)", "topk(x, 5)"])
def test_gradients_are_pytorchs(ours, launches, call, rerouted):
    leaf = torch.randn(40, 50, device="cuda", dtype=torch.float64, requires_grad=True)

    def gradients(module):
        x = leaf * 1
        values, indices = eval(f"module.{call}", {"module": module, "x": x})
        x.zero_()  # Legal, since PyTorch saves only the indices.
        loss = (values**3 * indices).sum()
        (first,) = torch.autograd.grad(loss, leaf, create_graph=True)
        return first.detach(), torch.autograd.grad(first.sum(), leaf)[0]

    expected = gradients(torch)
    if rerouted:
        ours.enable()
    assert_identical(gradients(torch if rerouted else ours), expected)
    assert len(launches) == 1


@pytest.mark.parametrize("rerouted", [False, True])
def test_tangents_and_vmap_are_pytorchs(ours, launches, rerouted):
    x, tangent = torch.randn(2, 30, 40, device="cuda")

    def results(module):
        with torch.autograd.forward_ad.dual_level():
            dual = module.sort(torch.autograd.forward_ad.make_dual(x, tangent)).values
            carried = torch.autograd.forward_ad.unpack_dual(dual).tangent
        return carried, torch.vmap(lambda row: module.topk(row, 3).values)(x)

    expected = results(torch)
    if rerouted:
        ours.enable()
    assert_identical(results(torch if rerouted else ours), expected)


def test_inference_mode_outranks_enable_grad(ours, launches):
    leaf = torch.randn(3, 40, device="cuda", requires_grad=True)
    with torch.inference_mode(), torch.enable_grad():
        assert_identical(ours.topk(leaf, 2), torch.topk(leaf, 2))


@pytest.mark.filterwarnings("ignore:.*torch.jit.trace")
def test_a_saved_model_has_pytorchs_operators(ours, launches):
    class Best(torch.nn.Module):
        def forward(self, x):
            return ours.topk(x, 2).values

    x = torch.randn(3, 40, device="cuda")
    traced = [torch.jit.trace(Best(), x)] if hasattr(torch.jit, "trace") else []
    for model in torch.export.export(Best(), (x,), strict=True), *traced:
        assert ("aten" in str(model.graph), "cubscope::" in str(model.graph)) == (True, False)
        assert "ops.cubscope" not in str(model.graph)


def test_it_may_be_switched_while_other_threads_call(ours, launches):
    keys = torch.randn(3, 40, device="cuda")
    expected = keys.sort()
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(keys.sort) for _ in range(3000)]
        while not calls[-1].done():
            ours.enable(), ours.disable()
    assert all(torch.equal(call.result().indices, expected.indices) for call in calls)


def test_it_runs_in_the_current_stream(ours, launches):
    keys = torch.zeros(8, 5000, device="cuda")
    source = torch.randn_like(keys)
    ours.sort(keys), ours.topk(keys, 9)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(20_000_000)
        keys.copy_(source)
        results = *ours.sort(keys), *ours.topk(keys, 9)
    torch.cuda.synchronize()
    assert_identical(results, (*source.sort(), *source.topk(9)))


def test_threads_call_it_side_by_side(ours, launches):
    keys = torch.randn(4, 3, 20_000, device="cuda")
    with ThreadPoolExecutor(4) as pool:
        results = [result.values for result in pool.map(ours.sort, [*keys] * 20)]
    assert torch.equal(torch.stack(results), keys.sort().values.repeat(20, 1, 1))


@pytest.mark.slow
def test_a_processes_first_call_may_be_in_a_graph(gpu, package):
    script = """
import torch, cubscope.torch as ours
keys, graph = torch.zeros(16, 100_000, device="cuda"), torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    results = *ours.sort(keys), *ours.topk(keys, 50)
for _ in range(2):
    keys.copy_(torch.randperm(keys.numel()).view_as(keys))
    graph.replay()
    print(all(map(torch.equal, results, (*keys.sort(), *keys.topk(50)))))
"""
    environment = os.environ | {"PYTHONPATH": str(package)}
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script]
    assert subprocess.check_output(command, env=environment, text=True) == "True\nTrue\n"


@pytest.mark.slow
@pytest.mark.parametrize("rerouted", [False, True])
def test_it_compiles_as_one_graph(ours, launches, rerouted):
    def sample(module, logits):
        values, indices = module.sort(logits.t() * 2, descending=True, stable=True)
        return values.cumsum(-1)[:, 3] + module.topk(logits, 7, 0).values.sum(0), indices

    def results(function, module, n):
        torch.manual_seed(n)
        logits = torch.randn(n, 5, device="cuda", requires_grad=True)
        values, indices = function(module, logits)
        return values, indices, torch.autograd.grad(values.sum(), logits)[0]

    expected = [results(sample, torch, n) for n in (3000, 5000)]
    if rerouted:
        ours.enable()
    compiled = torch.compile(sample, fullgraph=True)
    actual = [results(compiled, torch if rerouted else ours, n) for n in (3000, 5000)]
    torch.testing.assert_close(actual, expected)
    assert launches.count("sort_rows") == launches.count("topk") == 2


def test_the_operators_keep_pytorchs_rules(ours, launches):
    keys = torch.randn(50, 7, device="cuda").t()
    torch.library.opcheck(torch.ops.cubscope.sort.default, (keys, 1, True, True))
    torch.library.opcheck(torch.ops.cubscope.topk.default, (keys, 3, 1, True, True))
    assert set(launches) == {"sort_rows", "topk"}


@pytest.mark.filterwarnings("error")
def test_enable_reaches_all_forms_until_disable(ours, launches):
    keys = torch.randn(6, 500, device="cuda")

    def results():
        return (
            *keys.sort(),
            keys.argsort(dim=0, stable=True),
            keys.msort(),
            keys.quantile(0.3, 1),
            *keys.topk(4),
        )

    expected = results()
    for _ in range(2):
        ours.enable(), ours.enable()
        assert_identical(results(), expected)
        assert len(launches) == 5
        launches.clear()
        ours.disable(), ours.disable()
        assert_identical(results(), expected)
        assert launches == []


def test_a_gpu_that_the_build_does_not_suit_is_left_to_pytorch(ours, native, launches, monkeypatch):
    no_kernel_image = 209
    monkeypatch.setattr(native, "_probe_device", lambda: no_kernel_image)
    monkeypatch.setattr(native, "runs_on", native.runs_on.__wrapped__)
    keys = torch.randn(3, 999, device="cuda")
    with pytest.warns(RuntimeWarning, match="no kernel image"):
        assert_identical(ours.sort(keys), keys.sort())
    assert launches == []
