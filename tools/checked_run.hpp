#pragma once

#include <string>
#include <vector>

#include "reports/checks.hpp"
#include "tools/subprocess.hpp"
#include "validators/calls/ledger.hpp"
#include "validators/calls/settings.hpp"

namespace cubscope {

/// A program, and the ledger in which it and its children enter their findings.
class CheckedRun {
 public:
  CheckedRun(const std::vector<std::string>& command, Level level, const std::string& suppressions,
             const TemporaryFile* output = nullptr);

  Subprocess& process() { return process_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// The parts that come from the ledger.
  [[nodiscard]] CheckSummary summary() const;

 private:
  TemporaryFile file_;
  Ledger ledger_;
  Subprocess process_;
};

}  // namespace cubscope
