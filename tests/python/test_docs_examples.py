"""The docs' Python examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text()


@pytest.mark.parametrize("framework", ["torch", "cupy"])
def test_they_reach_the_kernels(gpu, launches, framework):
    pytest.importorskip(framework)
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.S):
        if f"import cubscope.{framework}" in code:
            exec(code, {})
    assert set(launches) == {"sort_rows", "topk"}
