#pragma once

#include <string>
#include <vector>

#include "bench/run/process.hpp"
#include "probe/runtime/finding_reader.hpp"
#include "probe/runtime/ledger.hpp"
#include "probe/runtime/settings.hpp"
#include "reports/model/checks.hpp"
#include "tools/cli/temporary_file.hpp"

namespace cubscope {

/// A program, and the ledger in which it and its children enter their findings.
class CheckedRun {
 public:
  CheckedRun(const std::vector<std::string>& command, Level level, const std::string& suppressions,
             const std::string& output = {});

  Process& process() { return process_; }
  /// Once the program has ended. A process of its that goes on then prints its own findings.
  void close(bool is_any_still_running);
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// The parts that come from the ledger.
  [[nodiscard]] CheckSummary summary() const;

  std::vector<Ledger::Entry> findings_so_far() { return reader_.read(ledger_.entries()).entries; }
  FindingReader::Reading conclusions() { return reader_.read(ledger_.conclusions()); }

 private:
  FindingReader reader_;
  TemporaryFile file_;
  TemporaryFile failures_;
  Ledger ledger_;
  Process process_;
};

}  // namespace cubscope
