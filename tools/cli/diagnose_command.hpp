#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cubscope {

struct DiagnoseArguments {
  std::vector<std::string> names;  ///< Of entries or rules; none for the whole catalogue.
  bool list = false;
  std::optional<std::string> out;
  std::vector<std::string> command_line;  ///< Recorded in the results.
};

/// `cubscope diagnose`. Returns the exit status, or throws `UsageError`.
int diagnose_command(const DiagnoseArguments& arguments);

}  // namespace cubscope
