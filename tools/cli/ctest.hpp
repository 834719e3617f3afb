#pragma once

#include <optional>
#include <string>

#include "reports/model/results.hpp"

// What `check --ctest` does to stand in for a test's program.

namespace cubscope::ctest {

/// CTest looks for a bare name in the test's folder, before the PATH.
std::string find_program(const std::string& name);

/// Whether the test's properties make this status a skip or a pass. cmake/CheckTestsInCTest.cmake
/// passes them in the environment.
bool expects(std::optional<int> status);

/// What a test's file holds while it runs, and so after CTest has killed it.
Results unfinished(Context context, CheckSummary check);

/// No property of a test makes a pass or a skip of a death by a signal.
[[noreturn]] void die_by(int signal);

}  // namespace cubscope::ctest
