from importlib.util import find_spec
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("programs.cu")


@pytest.fixture
def profile(cubscope, request):
    def run(*program, flags=(), **options):
        done = cubscope.with_results("profile", *flags, "--", *program, **options)
        # Only a GPU gives advice, so no other test holds that to the schema.
        if done.results and find_spec("jsonschema"):
            request.getfixturevalue("schema").validate(done.results)
        return done

    return run


@pytest.fixture
def programs(build, gpu):
    return build / "tests" / "profiler" / "programs"


@pytest.fixture(scope="session")
def line_of():
    """The line of programs.cu that follows a comment."""
    lines = [line.strip() for line in SOURCE.read_text().splitlines()]
    return lambda name: lines.index(f"// site: {name}") + 2
