#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/run_command.hpp"

namespace cubscope {

struct TuneArguments {
  std::optional<std::string> cccl;
  double budget_seconds = 60;
  bool is_exhaustive = false;
  std::optional<std::string> header;
  std::vector<std::string> outs;
};

/// `cubscope tune`, on the workloads that `given` names. Returns the exit status, or throws
/// `UsageError`.
int tune_command(const Registry& registry, const RunArguments& given,
                 const TuneArguments& arguments);

}  // namespace cubscope
