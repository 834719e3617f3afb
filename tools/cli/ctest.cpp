#include "tools/cli/ctest.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace cubscope::ctest {

std::string find_program(const std::string& name) {
  std::error_code absent;
  const bool is_here = name.find('/') == std::string::npos &&
                       std::filesystem::is_regular_file(name, absent) &&
                       access(name.c_str(), X_OK) == 0;
  return is_here ? "./" + name : name;
}

bool expects(std::optional<int> status) {
  const char* skip_code = std::getenv("CUBSCOPE_TEST_SKIP_CODE");
  return status && (std::getenv("CUBSCOPE_TEST_ANY_STATUS") != nullptr ||
                    (skip_code != nullptr && std::to_string(*status) == skip_code));
}

Results unfinished(Context context, CheckSummary check) {
  context.complete = false;
  check.failures = {{{"the test was killed, as at a timeout, or is still running", 1}}};
  return {.context = std::move(context), .check = std::move(check)};
}

void die_by(int signal) {
  std::fflush(nullptr);
  // A core of this process would replace the program's.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  // It is blocked.
  std::abort();
}

}  // namespace cubscope::ctest
