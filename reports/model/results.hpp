#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.hpp"
#include "core/text.hpp"
#include "reports/model/checks.hpp"
#include "reports/model/context.hpp"
#include "reports/model/diagnosis.hpp"
#include "reports/model/kernels.hpp"
#include "reports/model/parameter.hpp"
#include "reports/model/profile.hpp"
#include "reports/model/statistics.hpp"
#include "reports/model/tuning.hpp"

// What a run found. docs/results.md describes each field. Times are in microseconds.

namespace cubscope {

enum class Status : std::uint8_t { ok, invalid, crashed, timeout, skipped };

template <>
struct EnumNames<Status> {
  static constexpr std::array values{"ok", "invalid", "crashed", "timeout", "skipped"};
};

constexpr bool is_failure(Status status) {
  return status != Status::ok && status != Status::skipped;
}

/// The samples that one process took.
struct Round {
  double median = 0;
  std::vector<double> samples;
  std::optional<int> order;  ///< Which of the seed's shuffles the process ran, if any.
};

inline std::vector<double> medians_of(const std::vector<Round>& rounds) {
  std::vector<double> medians(rounds.size());
  std::ranges::transform(rounds, medians.begin(), &Round::median);
  return medians;
}

struct Clocks {
  unsigned sm_mhz_min = 0;
  unsigned sm_mhz_max = 0;
  std::vector<std::string> throttled_by;
};

/// Whether floating sums have the same bits each time.
struct SumBits {
  std::string checksum;  ///< Of the first launch.
  bool repeat = false;   ///< In every launch that was looked at, of every round.
};

struct Measurement {
  std::uint64_t iterations = 0;
  double real_time = 0;
  double cpu_time = 0;
  Interval interval;
  double items_per_second = 0;
  double bytes_per_second = 0;
  std::optional<std::string> bandwidth_ceiling;
  std::optional<double> bandwidth_share;
  std::uint64_t temporary_bytes = 0;
  std::uint64_t device_allocations = 0;
  std::string timing_mode;
  std::string stopped_by;
  std::optional<Clocks> clocks;
  std::vector<std::string> validators;
  std::vector<Round> rounds;
  std::optional<bool> is_floor;  ///< True for a lower bound on the time, which is not ranked.
  std::optional<SumBits> sums;
  std::optional<std::vector<KernelRecord>> kernels;  ///< These two are from `run --kernels`.
  std::optional<double> kernel_time;
  std::optional<double> mean;  ///< NVBench's, where the time is its median. Not written.

  [[nodiscard]] bool was_throttled() const { return clocks && !clocks->throttled_by.empty(); }
};

/// The reason of an entry that `run --profile` skips only the timing of.
constexpr const char* validated_only = "--profile: launched once and validated, not timed";

struct Entry {
  std::string name;
  std::string family;
  std::string variant;
  std::vector<Parameter> params;
  Status status = Status::skipped;
  std::string reason;                      ///< Unless `status` is ok.
  std::optional<Measurement> measurement;  ///< Only if `status` is ok.
  std::optional<std::string> known_bug;    ///< The cause, if it is invalid by CUB's known fault.
  std::optional<std::string> reproduce;    ///< For a failure, the command that runs it alone.
  std::optional<std::string> shrunk;       ///< The same for the smaller input of `--shrink`.
  std::optional<std::string> api;          ///< What the variant calls.

  [[nodiscard]] bool fails() const { return is_failure(status) && !known_bug; }

  /// "skipped: k is larger than n"
  [[nodiscard]] std::string outcome() const { return concat(name_of(status), ": ", reason); }
};

struct Results {
  Context context;
  std::vector<Entry> entries;
  std::vector<ReportedFinding> findings;
  std::optional<CheckSummary> check;
  std::optional<std::vector<Diagnosis>> diagnoses;
  std::optional<Profile> profile;
  std::optional<std::vector<Tuning>> tunings;

  /// A profile's sites in the form of benchmarks, with the time of one call, to be compared.
  [[nodiscard]] std::vector<Entry> site_entries() const;
  /// Whether it has configurations or sites, with times or without.
  [[nodiscard]] bool has_subjects() const { return !entries.empty() || profile; }
  /// Whether anything at all was validated, timed, checked or found.
  [[nodiscard]] bool has_result() const;
  /// Whether a diagnosis provoked it.
  [[nodiscard]] bool is_on_purpose(const ReportedFinding& reported) const {
    return diagnoses && std::ranges::count(*diagnoses, reported.benchmark, &Diagnosis::name) != 0;
  }

  [[nodiscard]] bool has_failure() const { return std::ranges::any_of(entries, &Entry::fails); }
};

}  // namespace cubscope
