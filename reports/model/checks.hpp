#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.hpp"

// What `cubscope check` found out about a program. docs/results.md describes each field.

namespace cubscope {

struct NamedCount {
  std::string name;
  std::uint64_t count = 0;
};

/// Absent from the files of releases that did not count it.
using NamedCounts = std::optional<std::vector<NamedCount>>;

struct CheckedCalls {
  std::string api;
  std::uint64_t calls = 0;
  std::uint64_t validated = 0;
  NamedCounts not_validated;  ///< By reason.
};

struct CheckSummary {
  std::vector<std::string> program;  ///< Without its arguments, which may hold secrets.
  std::string level;
  bool checked = false;  ///< Whether any process was built with the checker.
  bool observed = true;  ///< Whether all of those had their streams and kernels followed.
  std::optional<int> exit_status;
  std::optional<int> signal;
  std::uint64_t suppressed = 0;
  std::uint64_t dropped = 0;
  std::vector<CheckedCalls> calls;
  std::optional<Severity> fail_on;
  NamedCounts collectives;  ///< Their sites.
  NamedCounts failed_without_gpu;
  NamedCounts unchecked_kernels;
  NamedCounts unchecked_programs;
  NamedCounts programs_to_rebuild;
  NamedCounts unchecked_calls;  ///< On backends that are not Thrust's own.
  NamedCounts inner_calls;      ///< Those among `calls` that Thrust made for itself.
  NamedCounts unknowns;
  NamedCounts failures;  ///< Why cubscope could not make a check.

  /// Whether a finding of this severity fails the check.
  [[nodiscard]] bool fails_on(Severity severity) const {
    return severity <= fail_on.value_or(Severity::error);
  }

  /// How many calls and collectives were checked.
  [[nodiscard]] std::uint64_t evidence() const;

  /// "2 calls and 1 collective"
  [[nodiscard]] std::string what_was_checked() const;

  /// A line for each API, and for each thing that went unchecked.
  [[nodiscard]] std::vector<std::string> account() const;

  /// Why finding nothing wrong is no pass, if so.
  [[nodiscard]] std::optional<std::string> obstacle() const;
};

/// "1 call", "2 calls"
std::string counted(std::uint64_t number, const char* noun, const char* plural = "s");

std::uint64_t total_of(const NamedCounts& counts);

}  // namespace cubscope
