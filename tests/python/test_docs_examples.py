"""The docs' Python examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = (ROOT / "README.md").read_text() + (ROOT / "docs" / "python.md").read_text()


@pytest.mark.parametrize("framework", ["torch", "cupy"])
def test_they_reach_the_kernels(gpu, launches, framework):
    pytest.importorskip(framework)
    for code in re.findall(r"```python\n(.*?)```", PAGES, re.S):
        if f"import cubscope.{framework}" in code:
            exec(code, {})
    assert set(launches) == {"sort_rows", "topk"}
