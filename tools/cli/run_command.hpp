#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/input/key_file.hpp"
#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "bench/run/rounds.hpp"

namespace cubscope {

struct RunArguments {
  Request request;
  RunOptions options;
  bool require_gpu = false;
  std::optional<std::string> out;
  std::vector<std::string> command_line;  ///< Recorded in the results; starts with the program.
  std::optional<int> rounds;
  std::optional<Shard> shard;
  KeySource input;  ///< Without a path, keys are generated.
  bool shrink = false;
  bool kernels = false;
  std::optional<std::string> replay;  ///< A folder of captured calls, in place of a suite.
  std::string replayed;               ///< Identifies those calls, once they are read.

  /// As asked, or else the suite's.
  [[nodiscard]] int round_count() const {
    return rounds.value_or(request.suite == Suite::ci && !options.profile ? gate_rounds : 1);
  }
};

/// Set to a number, it makes `run` do that one round of several. `compare --exec` asks in this way
/// since a build that knows no rounds would refuse a flag.
constexpr const char* round_variable = "CUBSCOPE_ROUND";

/// `cubscope run`. Returns the exit status, or throws `UsageError`.
int run_command(const Registry& registry, const RunArguments& given);

}  // namespace cubscope
