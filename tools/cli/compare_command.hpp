#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/trends/comparison.hpp"

namespace cubscope {

struct CompareArguments {
  std::string base;  ///< A file or a folder; with `exec`, a program.
  std::string latest;
  GateOptions gate;
  std::vector<std::string> accept_files;
  std::vector<std::string> outs;

  bool exec = false;
  int rounds = 0;
  std::vector<std::string> run_options;  ///< For both programs' `run`.
  std::string keys;                      ///< The file of `--input` among those, if any.
  std::optional<std::string> keep;       ///< A folder for their results.
};

/// `cubscope compare`. Returns the exit status, or throws `UsageError`.
int compare_command(const CompareArguments& arguments);

}  // namespace cubscope
