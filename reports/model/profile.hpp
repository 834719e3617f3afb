#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What `cubscope profile` saw of a program. docs/results.md describes each field. Times are in
// microseconds, and with several rounds the totals are the mean of one.
#include "core/code_place.hpp"

namespace cubscope {

struct SiteKernel {
  std::string name;
  std::uint64_t launches = 0;
  double gpu_us = 0;
};

struct Advice {
  std::string change;
  std::string code;
  double before_us = 0;
  double after_us = 0;
  double saved_us = 0;           ///< In the whole program.
  bool saves_host_time = false;  ///< And not the GPU's.
  std::optional<int> begin_bit;
  std::optional<int> end_bit;
  std::optional<std::string> key_type;
  std::string benchmark;  ///< What was measured, as `run --replay` names it; or empty.
  std::optional<bool> rests_on_data;
  std::optional<std::string> equals;  ///< The framework whose result it gave.

  /// Whether it gives the same result only on data like this run's.
  [[nodiscard]] bool is_for_this_data() const {
    return rests_on_data == true || end_bit || key_type;
  }
};

struct CountRange {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

struct Site {
  std::string id;  ///< Has no line in it, so that it outlasts edits.
  std::string api;
  CodePlace place;
  std::vector<CodePlace> callers;
  std::optional<bool> is_backward;  ///< Only if it is.

  std::uint64_t calls = 0;
  double gpu_us = 0;
  double share = 0;
  std::vector<double> rounds;  ///< The mean time of a call, in each round that timed one.
  std::vector<double> totals;  ///< The time of all its calls, in every round; 0 where it made none.
  std::vector<SiteKernel> kernels;
  std::optional<double> bandwidth_share;
  std::optional<double> allocating_us;  ///< These two are the host's.
  std::optional<double> waiting_us;

  std::optional<std::string> key_type;
  std::optional<std::string> value_type;
  std::optional<CountRange> items;
  std::optional<CountRange> segments;
  std::optional<CountRange> rows;
  std::optional<CountRange> row_length;
  std::optional<CountRange> k;
  std::optional<int> begin_bit;
  std::optional<int> end_bit;

  std::vector<std::string> notes;  ///< What advice rests on, or why there is none.
  std::vector<Advice> advice;      ///< The largest saving first.

  /// Nothing if no call has a time.
  [[nodiscard]] std::optional<double> call_us() const;
  /// "torch.sort", "aten::index_put_ in a backward pass"
  [[nodiscard]] std::string describe_call() const;
  /// "u32 -> u32, n = 4.2M, bits 0-32", "f32, 32 x 151936, k = 50"
  [[nodiscard]] std::string describe_operands() const;
};

/// The one gap whose calls cannot be counted.
constexpr const char* gap_of_running_process =
    "A process that the program started was still running; its later calls are missing.";

struct Profile {
  std::string program;  ///< Without its arguments, which may hold secrets.
  std::optional<int> exit_status;
  std::optional<int> signal;
  double gpu_us = 0;                                     ///< Of all its kernels.
  std::optional<std::string> obstacle;                   ///< Why this is no profile of it, if so.
  std::vector<std::string> gaps;                         ///< What else is missing from it.
  std::vector<Site> sites;                               ///< By falling GPU time.
  std::optional<std::vector<SiteKernel>> other_kernels;  ///< Likewise: those of no site.

  /// "CUB and Thrust: 412 ms of 630 ms of GPU time (65%), at 4 sites"
  [[nodiscard]] std::string headline() const;
  /// "saves 27% of the program's GPU time"
  [[nodiscard]] std::string describe_saving(const Advice& advice) const;

  [[nodiscard]] std::size_t round_count() const;
  /// Adds the rounds of another profile of the program.
  void add_rounds(const Profile& more);
};

}  // namespace cubscope
