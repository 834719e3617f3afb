#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/run/process.hpp"

// What `check` and `profile` both do with the program that they are given.

namespace cubscope {

/// Any word of the command may name a file that it reads.
std::vector<std::string> files_named_by(const std::vector<std::string>& command);

struct ProgramOutcome {
  Process::Ending ending;
  std::optional<int> interrupt;  ///< A signal to this process that asked it to end, or ended it.
  bool left_a_process = false;   ///< One that it started is still running.
};

/// Runs it to its end, however long that takes after a signal, and then waits briefly for the
/// processes that it leaves. Calls `meanwhile` about ten times a second.
ProgramOutcome run_user_program(
    const std::vector<std::string>& command, const std::map<std::string, std::string>& variables,
    const std::function<void()>& meanwhile = [] {});

}  // namespace cubscope
