"""A project's CTest tests under the checker. No GPU is needed."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support.checks import NO_GPU

ROOT = Path(__file__).parents[2]

# Each test's name ends in its outcome. `wrong` has findings.
SCRIPTS = r"""
function(script name code)
  add_test(NAME ${name} COMMAND sh -c "${code}" "${wrong}")
  if(ARGN)
    set_tests_properties(${name} PROPERTIES ${ARGN})
  endif()
endfunction()
set(finds [["$0" 2>/dev/null]])
script(plain.Passed true)
script(own.Failed "exit 3")
script(skip.Skipped "exit 77" SKIP_RETURN_CODE 77)
script(will_fail.Passed "exit 1" WILL_FAIL ON)
script(crash.SegFault "kill -SEGV $$" WILL_FAIL ON)
script(pattern.Passed "printf ok; exit 1" PASS_REGULAR_EXPRESSION "^ok\n?$")
script(quiet.Passed true FAIL_REGULAR_EXPRESSION "error|unchecked")
script(variable.Passed [[test "$MINE" = 1]] ENVIRONMENT MINE=1 SKIP_RETURN_CODE 77)
script(finds.Subprocess "${finds}")
script(finds_and_skips.Subprocess "${finds}; exit 77" SKIP_RETURN_CODE 77)
script(finds_and_will_fail.Subprocess "${finds}; exit 1" WILL_FAIL ON)
script(finds_and_matches.Subprocess "${finds}; echo ok" PASS_REGULAR_EXPRESSION ok)
script(finds_and_matches_skip.Subprocess "${finds}; echo no" SKIP_REGULAR_EXPRESSION no)
script(sets_up.Passed "touch ready" FIXTURES_SETUP mine)
script(needs.Passed "test -e ready" FIXTURES_REQUIRED mine)
script(excluded.Passed "${finds}")
add_test(NAME "a/b <words>.Passed" COMMAND sh -c [[test "$#:$1:$2" = '2::$x;"\']] sh "" [[$x;"\]])
file(CONFIGURE OUTPUT by_name CONTENT "#!/bin/sh\n")
file(CHMOD "${CMAKE_BINARY_DIR}/by_name" PERMISSIONS OWNER_READ OWNER_EXECUTE OWNER_WRITE)
add_test(old_form.Passed by_name)
add_subdirectory(inner)
"""

# It adds a test as gtest_discover_tests does.
INNER = r"""
script(plain.Passed true)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/found.cmake" "add_test(discovered.Subprocess ${wrong})")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/found.cmake")
"""


def cmake(*arguments):
    done = subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def ctest(folder, *arguments):
    """Each test's name and the first word of its outcome, and all the output."""
    command = ["ctest", "--test-dir", folder, "-j4", "--output-on-failure", *arguments]
    env = os.environ | NO_GPU
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    outcomes = re.findall(r"Test +#\d+: (.*) \.+[ *]*(?:Exception: )?(\w+)", done.stdout)
    first = ("cubscope.clear_results", "Passed")
    assert first in outcomes, done.stdout + done.stderr
    outcomes.remove(first)
    return outcomes, done.stdout


@pytest.fixture
def configure(cubscope, build):
    def run(arguments="", tests=SCRIPTS):
        source = cubscope.folder / "my project"
        (source / "inner").mkdir(parents=True, exist_ok=True)
        (source / "inner" / "CMakeLists.txt").write_text(INNER)
        (source / "CMakeLists.txt").write_text(f"""
cmake_minimum_required(VERSION 3.25)
project(tests NONE)
enable_testing()
add_executable(cubscope::cubscope IMPORTED)
set_target_properties(cubscope::cubscope PROPERTIES IMPORTED_LOCATION "{cubscope.path}")
set(wrong "{build}/tests/checker/programs/callers")
include("{ROOT}/cmake/CheckTests.cmake")
cubscope_check_tests({arguments})
{tests}""")
        return cmake("-S", source, "-B", cubscope.folder / "b [1]")

    return run


def merged_tests(cubscope):
    merged = cubscope.with_results("report", "b [1]/cubscope-results").results
    return merged, {program["name"]: program for program in merged["check"]["programs"]}


def test_a_finding_fails_a_test_and_nothing_else_changes(cubscope, configure):
    assert configure("EXCLUDE ^excluded")[0] == 0
    outcomes, output = ctest(cubscope.folder / "b [1]")
    assert len(outcomes) == 20
    assert [(name, word) for name, word in outcomes if not name.endswith("." + word)] == []
    assert output.count("error [overlap] thrust::copy") == 2 * 6

    merged, programs = merged_tests(cubscope)
    assert (len(merged["check"]["programs"]), "excluded.Passed" in programs) == (19, False)
    assert [len(found["programs"]) for found in merged["findings"]] == [6] * 4
    failed = {name for name, program in programs.items() if not program["status_is_expected"]}
    assert failed == {"own.Failed", "crash.SegFault"}


def test_a_baseline_of_all_tests_leaves_their_own_outcomes(cubscope, configure):
    configure()
    ctest(cubscope.folder / "b [1]", "-R", "^finds")
    cubscope.call("report", "b [1]/cubscope-results", "--out=my project/known.json")
    assert configure("BASELINE known.json")[0] == 0
    outcomes, _ = ctest(cubscope.folder / "b [1]", "-R", "^finds")
    assert {name.split(".")[0]: word for name, word in outcomes} == {
        "finds": "Passed",
        "finds_and_skips": "Skipped",
        "finds_and_will_fail": "Passed",
        "finds_and_matches": "Passed",
        "finds_and_matches_skip": "Skipped",
    }
    merged, _ = merged_tests(cubscope)
    assert [found["known"] for found in merged["findings"]] == [True] * 4
    assert (merged["check"]["baseline"]["gone"], merged["check"]["exit_status"]) == ([], 0)

    (cubscope.folder / "my project" / "known.json").write_text("{")
    outcomes, output = ctest(cubscope.folder / "b [1]", "-R", "^will_fail")
    assert (outcomes[0][1], "cannot read" in output) == ("Subprocess", True)


def test_the_folder_has_the_last_run_and_a_users_own_files(cubscope, configure):
    configure("OPTIONS --level args")
    ctest(cubscope.folder / "b [1]", "-R", "^finds")
    mine = cubscope.folder / "b [1]" / "cubscope-results" / "mine.txt"
    mine.write_text("mine")
    ctest(cubscope.folder / "b [1]" / "inner")
    merged, programs = merged_tests(cubscope)
    assert (set(programs), mine.exists()) == ({"plain.Passed", "discovered.Subprocess"}, True)
    assert merged["check"]["level"] == "args"


def test_a_projects_own_fixtures_still_run(cubscope, configure):
    configure()
    outcomes, _ = ctest(cubscope.folder / "b [1]", "-R", "^needs")
    assert outcomes == [("sets_up.Passed", "Passed"), ("needs.Passed", "Passed")]


def test_a_test_that_times_out_is_not_missed(cubscope, configure):
    configure(tests="add_test(slow sleep 60)\nadd_test(quick true)")
    assert ("slow", "Timeout") in ctest(cubscope.folder / "b [1]", "--timeout", "5")[0]
    merged, programs = merged_tests(cubscope)
    assert (merged["context"]["complete"], "killed" in programs["slow"]["failure"]) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("BASELINE absent.json", "There is no baseline"),
        ("RESULT x", "not 'RESULT;x'"),
        ('RESULTS "${CMAKE_SOURCE_DIR}" BASELINE CMakeLists.txt', "Keep the baseline out"),
        (")\ncubscope_check_tests(", "call it once"),
    ],
)
def test_bad_arguments_stop_the_configuration(configure, arguments, cause):
    status, output = configure(arguments, tests="")
    assert (status, cause in " ".join(output.split())) == (1, True), output


@pytest.mark.slow
def test_a_project_is_checked_with_no_change_to_its_sources(cubscope, build, request):
    # tools/gpu_tests.py brings a prefix, and no build to install from.
    prefix = build / "prefix"
    if (build / "cmake_install.cmake").exists():
        prefix = cubscope.folder / "prefix"
        assert cmake("--install", build, "--prefix", prefix)[0] == 0
    (script,) = prefix.glob("lib*/**/CheckProject.cmake")
    source = cubscope.folder / "source"
    (source / "cuda").mkdir(parents=True)
    (source / "host.cpp").write_text("int main() {}")
    (source / "CMakeLists.txt").write_text("""
cmake_minimum_required(VERSION 3.18)
project(theirs CXX)
enable_testing()
add_executable(host host.cpp)
add_test(NAME host COMMAND host)
add_subdirectory(cuda)""")
    (source / "cuda" / "empty.cpp").write_text("")
    (source / "cuda" / "CMakeLists.txt").write_text(f"""
project(inner CXX CUDA)
add_library(sums STATIC "{ROOT}/tests/package/app.cu")
install(TARGETS sums EXPORT theirs DESTINATION lib)
install(EXPORT theirs DESTINATION lib)
add_executable(app empty.cpp)
target_link_libraries(app sums)
add_test(NAME app COMMAND app)""")
    folder = cubscope.folder / "b"
    flags = [f"-DCMAKE_PROJECT_INCLUDE={script}", "-DCMAKE_CUDA_ARCHITECTURES=90"]
    flags.append(f"-DCMAKE_CUDA_COMPILER={request.config.getoption('--nvcc')}")
    for arguments in (["-S", source, "-B", folder, *flags], ["--build", folder]):
        status, output = cmake(*arguments)
        assert (status, "CMake Warning" in output) == (0, False), output
    assert sorted(ctest(folder)[0]) == [("app", "Subprocess"), ("host", "Passed")]
    (file,) = folder.glob("cubscope-results/app*")
    assert [found["function"] for found in json.loads(file.read_text())["findings"]] == ["main"]
    assert "cubscope" not in next(folder.rglob("theirs.cmake")).read_text()
