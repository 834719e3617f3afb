#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What `cubscope check` found out about a program. docs/results.md describes each field.

namespace cubscope {

struct CheckedCalls {
  std::string api;
  std::uint64_t calls = 0;
  std::uint64_t validated = 0;
};

struct CheckSummary {
  std::vector<std::string> program;
  std::string level;
  bool checked = false;  ///< Whether any process was built with the checker.
  bool observed = true;  ///< Whether all of those had their streams and kernels followed.
  std::optional<int> exit_status;
  std::optional<int> signal;
  std::uint64_t suppressed = 0;
  std::uint64_t dropped = 0;
  std::vector<CheckedCalls> calls;
};

}  // namespace cubscope
