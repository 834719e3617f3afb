#pragma once

#include <filesystem>
#include <optional>

#include "reports/model/results.hpp"
#include "tools/cli/run_command.hpp"

namespace cubscope {

/// Gives each failed entry the command that runs it alone.
void add_reproductions(Results& results, const Plan& plan, const RunArguments& arguments);

/// Shrinks the input of each variant's first invalid entry into a file beside `result_file`, and
/// gives the entry the command for that. Returns the signal that cut this short, if one did.
std::optional<int> add_shrunk_inputs(Results& results, const Plan& plan,
                                     const RunArguments& arguments,
                                     const std::filesystem::path& result_file);

}  // namespace cubscope
