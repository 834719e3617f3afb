"""Which calls the kernels take from PyTorch. It needs no GPU."""

import pytest


@pytest.mark.parametrize(
    ("taken", "left"),
    [
        ({"n": 2**31 - 1}, {"n": 2**31}),
        ({"rows": 2**31 - 1, "n": 2}, {"rows": 2**31, "n": 2}),
        ({"rows": 1, "n": 9}, {"rows": 0, "n": 9}),
        ({"n": 1000, "k": 50}, {"n": 1000, "k": 50, "sorted": False}),
        ({"n": 12, "k": 6}, {"n": 12, "k": 6, "sorted": False}),
        ({"n": 4000, "k": 1}, {"n": 3000, "k": 1}),
        (
            {"rows": 8192, "n": 9, "k": 8, "strided": True},
            {"rows": 4096, "n": 9, "k": 8, "strided": True},
        ),
        (
            {"n": 4000, "k": 5, "strided": True, "type": "int64"},
            {"n": 4000, "k": 5, "strided": True},
        ),
        ({"n": 32_000, "k": 9000}, {"n": 32_000, "k": 9000, "sorted": False}),
        ({"rows": 99, "n": 131_072, "k": 2048}, {"rows": 99, "n": 4096, "k": 2048}),
    ],
    ids=str,
)
def test_each_limit_has_a_call_on_either_side(native, taken, left):
    def outruns(n, rows=1, k=0, type="float32", sorted=True, strided=False):
        flags = native.BEST_FIRST if sorted else 0
        return native.outruns_torch(native.KEY_TYPES[type], flags, rows, n, k, strided)

    assert (outruns(**taken), outruns(**left)) == (1, 0)
