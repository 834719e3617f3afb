#pragma once

#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/run/process.hpp"

// What `check` and `profile` both do with the program that they are given.

namespace cubscope {

/// Any word of the command may name a file that it reads.
inline std::vector<std::string> files_named_by(const std::vector<std::string>& command) {
  std::vector<std::string> files;
  for (const std::string& word : command) {
    files.insert(files.end(), {word, word.substr(word.find('=') + 1)});
  }
  return files;
}

/// Passes the first signal on and kills at the second, until the program ends. `interrupt` is then
/// the last that came. Calls `meanwhile` ten times a second, and once after the end.
inline Process::Ending wait_for_program(
    Process& program, const Interrupts& interrupts, std::optional<int>& interrupt,
    const std::function<void()>& meanwhile = [] {}) {
  for (;;) {
    const std::optional<Process::Ending> ending = program.wait(Seconds(0.1));
    meanwhile();
    if (const std::optional<int> signal = interrupts.take()) {
      if (!ending) {
        program.send(interrupt ? SIGKILL : *signal);
      }
      interrupt = signal;
    }
    if (ending) {
      return *ending;
    }
  }
}

}  // namespace cubscope
