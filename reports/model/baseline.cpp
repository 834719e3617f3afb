#include "reports/model/baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <utility>

// Pairs a run's findings with a baseline's. Each of the baseline's excuses one, so a second mistake
// of the same kind in a function is new.

namespace cubscope {
namespace {

/// The folder is left out, since checkouts move.
bool is_same_file(const std::string& one, const std::string& other) {
  return file_name_of(one) == file_name_of(other);
}

bool has_function(const ReportedFinding& reported) {
  return !reported.function.value_or("").empty();
}

bool have_same_callers(const ReportedFinding& old, const ReportedFinding& now, auto is_same) {
  const auto& before = old.finding.callers;
  const auto& after = now.finding.callers;
  // Older releases kept none, and a stripped program tells of none.
  return !before || !after || (before->empty() && !has_function(old)) ||
         (after->empty() && !has_function(now)) || std::ranges::equal(*before, *after, is_same);
}

bool is_same_line(const auto& one, const auto& other) {
  return one.line == other.line && is_same_file(one.file, other.file);
}

/// A collective reports from a kernel, where no function is known, so its file stands for that.
bool have_same_place(const ReportedFinding& old, const ReportedFinding& now) {
  if (has_function(old) && has_function(now)) {
    return old.function == now.function;
  }
  const std::string& api = now.finding.api;
  return api.starts_with("Block") || api.starts_with("Warp")
             ? is_same_file(old.finding.file, now.finding.file)
             : is_same_line(old.finding, now.finding);
}

/// Whether they may be one mistake.
bool are_alike(const ReportedFinding& old, const ReportedFinding& now) {
  const auto is_same_caller = [](const CodePlace& one, const CodePlace& other) {
    return one.function == other.function && (!one.function.empty() || is_same_line(one, other));
  };
  return old.finding.rule == now.finding.rule && old.finding.api == now.finding.api &&
         have_same_place(old, now) && have_same_callers(old, now, is_same_caller);
}

bool is_unmoved(const ReportedFinding& old, const ReportedFinding& now) {
  return is_same_line(old.finding, now.finding) &&
         have_same_callers(old, now, is_same_line<CodePlace, CodePlace>);
}

/// What speaks for a pair, from the strongest.
enum class Clue : std::uint8_t { unmoved, same_words, same_file, same_program };

class Pairing {
 public:
  /// `is_the_only`: the baseline is of one program, which this may be under a new name.
  Pairing(const std::vector<ReportedFinding>& old, std::string program, bool is_the_only)
      : old_(old), program_(std::move(program)), is_the_only_(is_the_only), is_taken_(old.size()) {}

  /// Takes one of the baseline's whose severity `accepts` that of `now`.
  bool take(const ReportedFinding& now, Clue clue, auto accepts) {
    for (std::size_t i = 0; i < old_.size(); ++i) {
      if (!is_taken_[i] && accepts(old_[i].finding.severity, now.finding.severity) &&
          are_alike(old_[i], now) && holds(clue, old_[i], now)) {
        return is_taken_[i] = true;
      }
    }
    return false;
  }

  /// The program's own that were not taken.
  [[nodiscard]] std::vector<ReportedFinding> left_over(bool are_all_its_own) const {
    std::vector<ReportedFinding> left;
    for (std::size_t i = 0; i < old_.size(); ++i) {
      if (!is_taken_[i] && (are_all_its_own || is_own(old_[i]))) {
        left.push_back(old_[i]);
        left.back().programs.reset();
        left.back().known.reset();
      }
    }
    return left;
  }

 private:
  [[nodiscard]] bool is_own(const ReportedFinding& old) const {
    return old.programs && std::ranges::count(*old.programs, program_) != 0;
  }

  /// Each program has a `main`, so another program's finding must be in the same file.
  [[nodiscard]] bool holds(Clue clue, const ReportedFinding& old,
                           const ReportedFinding& now) const {
    const bool is_near =
        (is_the_only_ || is_own(old)) && is_same_file(old.finding.file, now.finding.file);
    switch (clue) {
      case Clue::unmoved:
        return is_unmoved(old, now);
      case Clue::same_words:
        return is_near && old.finding.message == now.finding.message;
      case Clue::same_file:
        return is_near;
      default:
        return is_own(old);
    }
  }

  const std::vector<ReportedFinding>& old_;
  std::string program_;
  bool is_the_only_;
  std::vector<bool> is_taken_;
};

/// Sets `known` of the findings that it can pair and that have no answer yet.
void pair_up(Pairing& pairing, std::vector<ReportedFinding>& findings, auto accepts, bool known) {
  for (const Clue clue : {Clue::unmoved, Clue::same_words, Clue::same_file, Clue::same_program}) {
    for (ReportedFinding& now : findings) {
      if (!now.known && pairing.take(now, clue, accepts)) {
        now.known = known;
      }
    }
  }
}

std::optional<std::string> fewer_calls(const CheckedProgram& before, const CheckedProgram& now) {
  std::vector<std::string> apis;
  for (const auto& [api, count] : before.calls) {
    const auto found = std::ranges::find(now.calls, api, &NamedCount::name);
    if (const std::uint64_t left = found == now.calls.end() ? 0 : found->count; left < count) {
      apis.push_back(fmt::format("{} of {} of {}", left, count, api));
    }
  }
  if (apis.empty()) {
    return std::nullopt;
  }
  return fmt::format("fewer calls of '{}' were checked than in the baseline: {}", now.name,
                     fmt::join(apis, ", "));
}

/// Why a finding that the run did not meet may still be there.
const char* doubt_about_gone(const CheckSummary& baseline, const CheckedProgram& before,
                             const CheckSummary& check) {
  if (check.exit_status != 0 && (check.exit_status != before.exit_status || check.signal)) {
    return "it did not succeed";
  }
  if (!before.calls.empty() && check.evidence() == 0) {
    return "nothing was checked";
  }
  if (check.is_broken() || check.dropped != 0) {
    return "its check is not complete";
  }
  return baseline.level == "data" && check.level != "data" ? "the level is lower" : nullptr;
}

/// Where lines have moved, nothing tells which of two like findings came later.
void remark_on_likes(const std::vector<ReportedFinding>& old,
                     const std::vector<ReportedFinding>& findings,
                     std::vector<std::string>& remarks) {
  for (const ReportedFinding& now : findings) {
    const auto is_open_to_doubt = [&](const ReportedFinding& other) {
      return other.is_known() && other.finding.severity == now.finding.severity &&
             are_alike(other, now) && std::ranges::none_of(old, [&](const ReportedFinding& one) {
               return are_alike(one, other) && is_unmoved(one, other);
             });
    };
    if (now.is_known()) {
      continue;
    }
    if (const auto like = std::ranges::find_if(findings, is_open_to_doubt);
        like != findings.end()) {
      remarks.push_back(fmt::format("the new one of two like findings may be {} or {}",
                                    now.describe(), like->describe()));
    }
  }
}

}  // namespace

Baseline::Baseline(CheckSummary check, const std::vector<ReportedFinding>& findings)
    : check_(std::move(check)) {
  for (const ReportedFinding& reported : findings) {
    if (reported.benchmark.empty()) {
      findings_.push_back(reported);
      findings_.back().programs = reported.programs.value_or(std::vector{check_.name()});
    }
  }
}

bool Baseline::may_know(const ReportedFinding& found) const {
  return std::ranges::any_of(findings_, [&](const ReportedFinding& old) {
    return old.finding.severity <= found.finding.severity && are_alike(old, found);
  });
}

void Baseline::apply(CheckSummary& check, std::vector<ReportedFinding>& findings) const {
  std::vector<CheckedProgram> runs = check_.each_program();
  // Outside CTest, a baseline of one program is this program's, under any name.
  const bool is_the_only = !check_.programs && !check_.test && !check.test;
  if (!is_the_only) {
    std::erase_if(runs, [&](const CheckedProgram& run) { return run.name != check.name(); });
  }
  Pairing pairing(findings_, check.name(), is_the_only);
  // The graver severities come first. One that has risen is new, and the old one is not gone.
  pair_up(pairing, findings, std::equal_to(), true);
  pair_up(pairing, findings, std::less(), true);
  pair_up(pairing, findings, std::greater(), false);
  for (ReportedFinding& now : findings) {
    now.known = now.is_known();
  }

  BaselineChanges changes{.checked = check_.evidence()};
  remark_on_likes(findings_, findings, changes.remarks);
  if (!std::ranges::all_of(findings_, &std::optional<std::string>::has_value,
                           &ReportedFinding::function)) {
    changes.remarks.emplace_back(
        "the baseline is of an older release, so its findings are matched by their lines; make it "
        "again to let them move");
  }
  // Of several runs under one name, none is known to be this one's counterpart.
  if (runs.size() == 1) {
    if (const auto fewer = fewer_calls(runs.front(), check.each_program().front())) {
      changes.remarks.push_back(*fewer);
    }
    changes.gone = pairing.left_over(is_the_only);
    if (const char* doubt = doubt_about_gone(check_, runs.front(), check);
        doubt != nullptr && !changes.gone.empty()) {
      changes.remarks.push_back(
          fmt::format("the run of '{}' did not meet {} of the baseline, and shows none gone, as {}",
                      check.name(), counted(changes.gone.size(), "finding"), doubt));
      changes.gone.clear();
    }
  }
  check.baseline = std::move(changes);
}

}  // namespace cubscope
