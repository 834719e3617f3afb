#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cubscope {

struct ProfileArguments {
  std::vector<std::string> outs;
  int rounds = 1;
  bool advises = true;
  std::optional<std::string> capture;
  std::vector<std::string> program;       ///< With its arguments.
  std::vector<std::string> command_line;  ///< Recorded in the results, so without those.
};

/// `cubscope profile`. Returns the exit status, or throws `UsageError`.
int profile_command(const ProfileArguments& arguments);

}  // namespace cubscope
