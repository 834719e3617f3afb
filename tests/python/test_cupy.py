"""Holds `cubscope.cupy` to CuPy, and its top-k to NumPy."""

import random

import pytest

cupy = pytest.importorskip("cupy")
numpy = pytest.importorskip("numpy")

TYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
LENGTHS = [1, 2, 16, 17, 33, 129, 1024, 1025, 4096, 4097, 9001, 70_000]


@pytest.fixture
def ours(gpu, package):
    import cubscope.cupy

    return cubscope.cupy


def any_array(rng, dtype):
    """On the host, with an axis of it."""
    n = rng.choice(LENGTHS)
    shape = [rng.choice([1, 2, 5] if n > 2000 else [1, 3, 99]) for _ in range(rng.randint(0, 2))]
    axis = rng.randint(0, len(shape))
    shape.insert(axis, n)
    draws = numpy.random.default_rng(rng.getrandbits(32))
    dtype = numpy.dtype(dtype)
    pool = numpy.frombuffer(draws.bytes(dtype.itemsize * rng.choice([4, 9000])), dtype)
    if dtype.kind == "f":
        odd = numpy.array([0, numpy.inf, numpy.nan], dtype)
        pool = numpy.concatenate([pool, odd, -odd[: rng.choice([2, 3])]])
    pool = numpy.array([False, True]) if dtype.kind == "b" else pool
    return draws.choice(pool, shape), axis - rng.choice([0, len(shape)])


def as_bytes(array):
    return array.dtype, array.shape, array.tobytes()


@pytest.mark.parametrize("dtype", TYPES)
def test_sorts_give_cupys_result(ours, launches, dtype):
    rng = random.Random(dtype)
    for _ in range(60):
        host, axis = any_array(rng, dtype)
        keys = cupy.asarray(host, order=rng.choice("CCF"))
        axis = None if rng.random() < 0.1 else axis
        print(host.shape, axis)
        for name in ("sort", "argsort"):
            actual, expected = (getattr(module, name)(keys, axis).get() for module in (ours, cupy))
            assert (name, as_bytes(actual) == as_bytes(expected)) == (name, True)
        assert keys.get().tobytes() == host.tobytes()
    assert len(launches) == 120


@pytest.mark.parametrize("dtype", ["i2", "f2", "f4", "f8"])
def test_a_descending_sort_is_stable_and_has_its_nans_last(ours, dtype):
    rng = random.Random(dtype)
    for _ in range(30):
        host, axis = any_array(rng, dtype)
        with numpy.errstate(invalid="ignore"):
            order = numpy.argsort(-host.astype("f8"), axis, kind="stable")
        keys = cupy.asarray(host)
        assert (ours.argsort(keys, axis, descending=True).get() == order).all()
        values = ours.sort(keys, axis, descending=True).get()
        assert values.tobytes() == numpy.take_along_axis(host, order, axis).tobytes()


def test_many_rows_with_nans_share_a_block(ours):
    host = numpy.random.default_rng(1).choice([-numpy.nan, numpy.nan, 1, 2, 3], (200_000, 5))
    order = numpy.argsort(host, kind="stable")
    assert (ours.argsort(cupy.asarray(host)).get() == order).all()


@pytest.mark.parametrize("dtype", TYPES)
def test_topk_takes_the_best_with_ties_to_the_lowest_index(ours, dtype):
    rng = random.Random(dtype)
    for _ in range(25):
        host, axis = any_array(rng, dtype)
        k, largest = min(host.shape[axis], rng.choice([0, 1, 9, 50, 3000])), rng.random() < 0.5
        # NumPy takes all NaNs for one, but both zeros too.
        ranks = 2 * numpy.unique(host, return_inverse=True)[1].reshape(host.shape)
        ranks -= (host == 0) & numpy.signbit(host)
        order = numpy.argsort(-ranks if largest else ranks, axis, kind="stable").take(
            range(k), axis
        )
        values, indices = ours.topk(cupy.asarray(host), k, axis, largest)
        assert as_bytes(indices.get()) == as_bytes(order)
        assert as_bytes(values.get()) == as_bytes(numpy.take_along_axis(host, order, axis))


def outcome(call):
    try:
        return call().tolist()
    except (ValueError, TypeError, AttributeError) as error:
        return type(error), str(error)


@pytest.mark.parametrize("name", ["sort", "argsort"])
@pytest.mark.parametrize(
    "arguments",
    [
        "x, 2",
        "x[0, 0]",
        "x[0, 0], None",
        "x[:0]",
        "x, kind='heap'",
        "x, 1.0",
        "x * 1j + 1",
        "[2, 1]",
    ],
)
def test_odd_calls_and_mistakes_end_as_in_cupy(ours, name, arguments):
    x = cupy.asarray([[3.0, 1, 2], [0, 5, 4]])
    actual, expected = (
        outcome(
            lambda module=module: eval(f"module.{name}({arguments})", {"module": module, "x": x})
        )
        for module in (ours, cupy)
    )
    assert actual == expected


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ("x, 4", ValueError, "k is 4, and the axis has 3"),
        ("x, 1, 2", ValueError, "axis 2 is out of bounds"),
        ("x.get(), 1", TypeError, "not ndarray"),
        ("x.astype('c8'), 1", TypeError, "not complex64"),
    ],
)
def test_topk_names_a_mistake(ours, arguments, error, words):
    with pytest.raises(error, match=words):
        eval(f"ours.topk({arguments})", {"ours": ours, "x": cupy.zeros((2, 3))})


def test_it_runs_in_the_current_stream_and_so_in_a_graph(ours):
    keys, host = cupy.zeros((4, 9000), "f4"), numpy.random.default_rng(2).random((4, 9000), "f4")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        cupy.cuda.Device().synchronize()
        ours.sort(keys)
        stream.begin_capture()
        values = ours.sort(keys)
        graph = stream.end_capture()
        keys.set(host)
        graph.launch()
        assert (values.get() == numpy.sort(host)).all()
