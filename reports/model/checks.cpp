#include "reports/model/checks.hpp"

#include <fmt/format.h>

#include <span>

#include "core/check_reasons.hpp"

// Puts a check's summary into words: what was checked, what was not, and whether that is a pass.

namespace cubscope {
namespace {

std::span<const NamedCount> all_of(const NamedCounts& counts) {
  return counts ? std::span(*counts) : std::span<const NamedCount>();
}

std::uint64_t calls_checked(const CheckSummary& summary) {
  std::uint64_t calls = 0;
  for (const CheckedCalls& api : summary.calls) {
    calls += api.calls;
    for (const auto& [reason, count] : all_of(api.not_validated)) {
      calls -= reason == for_want_of_a_gpu ? count : 0;
    }
  }
  return calls;
}

}  // namespace

std::string counted(std::uint64_t number, const char* noun, const char* plural) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : plural);
}

std::uint64_t total_of(const NamedCounts& counts) {
  std::uint64_t total = 0;
  for (const NamedCount& one : all_of(counts)) {
    total += one.count;
  }
  return total;
}

std::uint64_t CheckSummary::evidence() const {
  return calls_checked(*this) + total_of(collectives);
}

std::string CheckSummary::what_was_checked() const {
  const std::uint64_t sites = total_of(collectives);
  return counted(calls_checked(*this), "call") +
         (sites == 0 ? "" : " and " + counted(sites, "collective"));
}

std::vector<std::string> CheckSummary::account() const {
  std::vector<std::string> lines;
  for (const CheckedCalls& api : calls) {
    std::string& line =
        lines.emplace_back(fmt::format("{}: {}, {} validated", api.api, counted(api.calls, "call"),
                                       counted(api.validated, "result")));
    for (const auto& [reason, count] : all_of(api.not_validated)) {
      line += fmt::format("; {} not, as {}", count, reason);
    }
  }
  for (const auto& [api, sites] : all_of(collectives)) {
    lines.push_back(fmt::format("{}: checked at {}", api, counted(sites, "site")));
  }
  for (const auto& [api, count] : all_of(failed_without_gpu)) {
    lines.push_back(fmt::format("unchecked: {}, which failed {} for want of a GPU", api,
                                counted(count, "time")));
  }
  for (const auto& [api, count] : all_of(unchecked_calls)) {
    lines.push_back(fmt::format("unchecked: {}, {}, as its policy is not one of Thrust's own", api,
                                counted(count, "call")));
  }
  for (const auto& [kernel, launches] : all_of(unchecked_kernels)) {
    lines.push_back(fmt::format("unchecked: {}, {}", kernel, counted(launches, "launch", "es")));
  }
  for (const auto& [name, processes] : all_of(unchecked_programs)) {
    lines.push_back(fmt::format("unchecked: the program '{}', {} without this cubscope's flags",
                                name, counted(processes, "process", "es")));
  }
  for (const NamedCount& unknown : all_of(unknowns)) {
    lines.push_back("unknown: " + unknown.name);
  }
  for (const NamedCount& failure : all_of(failures)) {
    lines.push_back("not done: " + failure.name);
  }
  return lines;
}

std::optional<std::string> CheckSummary::obstacle() const {
  if (const auto stale = all_of(programs_to_rebuild); !stale.empty()) {
    return fmt::format("'{}' was built for another version: rebuild with this cubscope's flags",
                       stale.front().name);
  }
  const std::string name = program.empty() ? "the program" : program.front();
  const auto failed = all_of(failures);
  if (evidence() != 0) {
    if (!failed.empty()) {
      return fmt::format("the check of '{}' is not complete: {}", name, failed.front().name);
    }
    if (evidence() <= total_of(inner_calls) &&
        total_of(unchecked_calls) + total_of(unchecked_kernels) != 0) {
      return fmt::format(
          "only calls that Thrust made for itself were checked, such as a vector's fill, while "
          "other calls of '{}' ran unchecked",
          name);
    }
    return std::nullopt;
  }
  std::string cause = "it made no call on the GPU that the checker covers";
  if (!failed.empty()) {
    cause = failed.front().name;
  } else if (!checked) {
    cause =
        "it was not built with the flags from `cubscope check --cflags`, or includes no header of "
        "CUB or Thrust that they replace";
  } else if (total_of(failed_without_gpu) != 0) {
    cause = for_want_of_a_gpu;
  }
  return fmt::format("nothing was checked, and '{}' ran unchecked: {}", name, cause);
}

}  // namespace cubscope
