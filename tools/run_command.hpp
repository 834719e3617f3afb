#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"

namespace cubscope {

struct RunArguments {
  Request request;
  RunOptions options;
  bool require_gpu = false;
  std::optional<std::string> out;
  std::vector<std::string> command_line;  ///< Recorded in the results; starts with the program.
};

/// `cubscope run`. Returns the exit status, or throws `UsageError`.
int run_command(const Registry& registry, const RunArguments& arguments);

}  // namespace cubscope
