#include "tools/cli/checked_run.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include "core/usage_error.hpp"
#include "tools/cli/locations.hpp"

namespace cubscope {
namespace {

std::map<std::string, std::string> variables_for(const std::string& ledger,
                                                 const std::string& failures, Level level,
                                                 const std::string& suppressions) {
  std::map<std::string, std::string> set{
      {variables::ledger, ledger},
      {variables::failures, failures},
      // Another build's library may lay the ledger out differently.
      {variables::library, locations::checker()},
      {variables::level, std::string(name_of(level))},
      {variables::suppress, suppressions}};
  // The driver takes one library, and a profiler's comes first.
  if (std::getenv(variables::injection) == nullptr) {
    set[variables::injection] = locations::checker();
  }
  return set;
}

Ledger make_ledger(const TemporaryFile& file) {
  try {
    return Ledger(file.path());
  } catch (const std::system_error& error) {
    throw UsageError(concat(error.what(), "; set TMPDIR to a folder with more room"));
  }
}

}  // namespace

CheckedRun::CheckedRun(Level level, const std::string& suppressions)
    : reader_({.suppressions = Suppression::parse_list(suppressions)}),
      ledger_(make_ledger(file_)),
      variables_(variables_for(file_.path(), failures_.path(), level, suppressions)) {}

void CheckedRun::close(bool is_any_still_running) {
  ledger_.close();
  std::istringstream causes(failures_.read());
  for (std::string cause; std::getline(causes, cause);) {
    ledger_.tally(Ledger::Tally::failures, "the checker did not start: " + cause);
  }
  if (is_any_still_running) {
    ledger_.tally(
        Ledger::Tally::failures,
        "a process that it started was still running, and prints its later findings itself");
  }
}

CheckSummary CheckedRun::summary() const {
  using Tally = Ledger::Tally;
  const auto counts = [&](Tally kind) {
    std::vector<NamedCount> named;
    for (const auto& [name, detail, count] : ledger_.counts(kind)) {
      if (named.empty() || named.back().name != name) {
        named.push_back({name});
      }
      named.back().count += kind == Tally::collective_sites ? 1 : count;
    }
    return named;
  };
  const Ledger::Totals totals = ledger_.totals();
  CheckSummary summary{.checked = totals.processes != 0,
                       .observed = totals.unobserved == 0,
                       .suppressed = totals.suppressed,
                       .dropped = totals.dropped,
                       .collectives = counts(Tally::collective_sites),
                       .failed_without_gpu = counts(Tally::failed_without_gpu),
                       .unchecked_kernels = counts(Tally::unchecked_kernels),
                       .unchecked_programs = counts(Tally::unchecked_programs),
                       .programs_to_rebuild = counts(Tally::programs_to_rebuild),
                       .unchecked_calls = counts(Tally::unchecked_calls),
                       .inner_calls = counts(Tally::inner_calls),
                       .unknowns = counts(Tally::unknowns),
                       .failures = counts(Tally::failures)};
  const std::vector<NamedCount> validated = counts(Tally::validated);
  const std::vector<Ledger::Count> omissions = ledger_.counts(Tally::not_validated);
  for (const auto& [api, calls] : counts(Tally::calls)) {
    const auto passed = std::ranges::find(validated, api, &NamedCount::name);
    CheckedCalls& one = summary.calls.emplace_back(
        CheckedCalls{api, calls, passed == validated.end() ? 0 : passed->count});
    std::vector<NamedCount> reasons;
    for (const auto& [name, reason, count] : omissions) {
      if (name == api) {
        reasons.push_back({reason, count});
      }
    }
    if (const std::uint64_t settled = one.validated + total_of(reasons); settled < calls) {
      reasons.push_back({"the program ended during the call", calls - settled});
    }
    one.not_validated = std::move(reasons);
  }
  return summary;
}

}  // namespace cubscope
