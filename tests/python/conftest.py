import functools
import sys

import pytest


@pytest.fixture(scope="session")
def package(build):
    """The folder that has the package, in a build or in a packed one."""
    folders = [build / "python", *build.glob("prefix/lib*/cubscope/python")]
    folder = next(one for one in folders if (one / "cubscope").is_dir())
    sys.path.insert(0, str(folder))
    return folder


@pytest.fixture(scope="session")
def native(package):
    from cubscope import _native

    return _native


@pytest.fixture
def launches(native, monkeypatch):
    """The kernels take every call that they can, however small. This lists those calls."""
    seen = []
    monkeypatch.setattr(native, "outruns_torch", lambda key, flags, rows, n, k, strided: rows > 0)

    def call(name, real, scratch, *arguments):
        if scratch is not None:
            seen.append(name)
        return real(scratch, *arguments)

    for name in ("sort_rows", "topk"):
        monkeypatch.setattr(native, name, functools.partial(call, name, getattr(native, name)))
    return seen
