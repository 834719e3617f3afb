"""Variants that are compiled for types that the build lacks."""

import pytest


def validated(run):
    assert (run.status, run.findings) == (0, []), run.stdout + run.stderr
    return {entry["variant"] for entry in run.entries if "validated" in entry["reason"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "axes", "variants"),
    [
        (
            "sort",
            "type=f64 values=20 direction=descending bits=all dist=small",
            "cub_radix cub_radix_double_buffer cub_merge cub_gather fast",
        ),
        (
            "sort",
            "type=bf16 values=1 count=64 bits=all",
            "cub_radix cub_radix_double_buffer cub_merge fast",
        ),
        ("segmented_sort", "type=i16 values=16 segments=skewed", "cub cub_stable cub_radix fast"),
        ("segmented_reduce", "type=i64 segments=3000", "cub cub_each cub_for"),
    ],
)
def test_they_are_validated_as_any_other(cubscope, gpu, with_nvcc, family, axes, variants):
    run = cubscope.run(f"^{family}/(?!host)", "--profile", axes=f"{axes} n=0,1,100001", **with_nvcc)
    assert validated(run) == set(variants.split())


def test_without_nvcc_they_are_skipped_with_the_reason(cubscope, gpu):
    run = cubscope.run(
        "^sort/cub_(radix|gather)/", axes="type=u32 values=16 n=9 bits=all dist=small"
    )
    assert run.status == 2
    assert {entry["reason"] for entry in run.entries} == {"values are built as u32 only"}
    assert "is no nvcc" in run.stderr


@pytest.mark.parametrize("size", ["0", "1025", "4..8"])
def test_a_value_has_one_size_within_the_limit(cubscope, size):
    run = cubscope.call("run", "--filter=^sort/", f"--axis=values={size}")
    assert (run.status, "from 1 to 1024 bytes" in run.stderr) == (2, True), run.stderr
