#pragma once

#include <string>
#include <vector>

#include "profiler/advice/captured_call.hpp"
#include "tools/cli/run_command.hpp"

// What `run` and `tune` share: from their arguments to a plan and a context.

namespace cubscope {

struct Workloads {
  const Registry& registry;
  RunArguments arguments;           ///< With any keys read, and any captured calls identified.
  std::vector<CapturedCall> calls;  ///< Of `--replay`.

  /// Every variant on each. Throws `UsageError`.
  [[nodiscard]] Plan plan() const;
  /// The same, but a captured call has only the variant that its site called.
  [[nodiscard]] Plan as_called() const;
};

/// Reads `--input` or `--replay`, and prints what is there. Throws `UsageError`.
Workloads read_workloads(const Registry& registry, const RunArguments& given);

/// Those that no output may replace.
std::vector<std::string> input_files(const RunArguments& arguments);

Context context_of(const RunArguments& arguments);

/// Adds the GPU and its ceilings, which a worker finds. Throws `UsageError` for a device that does
/// not exist.
Context look_at_machine(const Context& context, const RunOptions& options);
void check_device(const Context& context, const RunOptions& options);

}  // namespace cubscope
