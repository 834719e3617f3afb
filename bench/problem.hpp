#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/finding.hpp"
#include "gpu/executor.hpp"

namespace cubscope {

/// Which validators ran on a result, and what they found.
struct Verdict {
  std::vector<std::string> validators;
  Findings findings;

  void add(std::string validator, const Findings& found) {
    validators.push_back(std::move(validator));
    append(findings, found);
  }

  [[nodiscard]] bool valid() const { return first_error(findings) == nullptr; }
};

/// One workload's inputs and outputs. A family derives from it, adds a constructor that takes
/// `(const Params&, Workspace&)`, and names itself in `static constexpr const char* family`.
class Problem {
 public:
  Problem() = default;
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  /// Judges the outputs of the last launch. The harness checks guards and inputs itself.
  virtual void check(Executor executor, Verdict& verdict) const = 0;
};

}  // namespace cubscope
