"""A line of advice is held to the framework's own result."""

import pytest

numpy = pytest.importorskip("numpy")

SORT = "values, indices = torch.sort(keys, stable=True)"
TOPK = "values, indices = torch.topk(keys, 4)"


@pytest.mark.parametrize(
    ("own", "other", "is_ordered", "result"),
    [
        (SORT, "values, indices = cubscope.torch.sort(keys)", True, "equal"),
        (SORT, SORT + "; indices[0, :2] = indices[0, :2].flip(0)", True, "ties"),
        (SORT, SORT + "; indices[0, 0] = indices[0, 1]", True, "different"),
        (SORT, SORT + "; values = values.int()", True, "different"),
        (
            SORT,
            SORT.replace("keys", "keys.to(torch.int8)") + "; values = values.long()",
            True,
            "different",
        ),
        (TOPK, TOPK + "; values, indices = values.flip(1), indices.flip(1)", True, "different"),
        (TOPK, TOPK + "; values, indices = values.flip(1), indices.flip(1)", False, "ties"),
    ],
)
def test_only_ties_may_change_places(gpu, package, tmp_path, own, other, is_ordered, result):
    pytest.importorskip("torch")
    from cubscope import _advice

    (numpy.arange(600, dtype="int64") // 2).tofile(tmp_path / "keys")
    sample = {"framework": "torch", "device": 0, "path": tmp_path / "keys", "type": "int64"}
    sample |= {"shape": [2, 300], "is_ordered": is_ordered}
    sample["statements"] = [{"code": code, "is_rerouted": False} for code in (own, other)]
    answers = _advice.measure(sample)
    assert [answer["result"] for answer in answers] == ["equal", result]
    assert all(answer["us"] > 0 for answer in answers)
