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

    def launch(prepared, *arguments, real=native.launch):
        seen.append("topk" if prepared._obj.k else "sort_rows")
        return real(prepared, *arguments)

    monkeypatch.setattr(native, "launch", launch)
    return seen
