#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "checker/runtime/ledger.hpp"
#include "checker/runtime/settings.hpp"
#include "probe/attribution.hpp"

namespace cubscope {

/// Makes a ledger's entries fit to show, for whoever prints them: the command, or a program that
/// runs alone.
class FindingReader {
 public:
  struct Reading {
    std::vector<Ledger::Entry> entries;
    std::uint64_t suppressed = 0;
    std::set<std::string> remarks;  ///< On suppressions that could not be applied.
  };

  explicit FindingReader(Settings settings) : settings_(std::move(settings)) {}

  /// Turns stacks into callers, joins the entries that have the same, and leaves out those that a
  /// caller's suppression covers.
  Reading read(std::vector<Ledger::Entry> entries);

 private:
  void look_up(const std::vector<Ledger::Entry>& entries);

  Settings settings_;
  std::map<CallStack, Attribution> attributions_;
};

}  // namespace cubscope
