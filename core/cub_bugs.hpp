#pragma once

#include <string>

#include "text.hpp"

// The legal calls for which CUB is known to be wrong. The benchmarks, the checker and the catalogue
// all take them from here, and a test holds docs/cases.md to the same.

namespace cubscope {

struct CubBug {
  int first_version;  ///< These two as CUB_VERSION, of those that it was seen in.
  int last_version;
  const char* cause;
  const char* fix;

  static std::string version_text(int version) {
    return concat(version / 100'000, '.', version / 100 % 1000, '.', version % 100);
  }

  [[nodiscard]] constexpr bool is_in(int version) const {
    return first_version <= version && version <= last_version;
  }

  /// "3.0.1 to 3.2.0, negative samples are dropped"
  [[nodiscard]] std::string describe() const {
    return concat(version_text(first_version), " to ", version_text(last_version), ", ", cause);
  }

  [[nodiscard]] std::string advice() const { return concat("in CUB ", describe(), "; ", fix); }
};

namespace cub_bugs {

inline constexpr CubBug wide_histogram_range{
    200'302, 300'500, "upper_level - lower_level overflows the levels' signed type",
    "pass the levels in a wider type (NVIDIA/cccl 10975 to 10977)."};

inline constexpr CubBug negative_histogram_bytes{
    200'302, 300'500, "negative samples of one byte are dropped",
    "widen the samples to int with a transform iterator (NVIDIA/cccl 10975 to 10977)."};

inline constexpr CubBug short_float_histogram{
    200'302, 300'500, "16-bit floats go to wrong bins",
    "convert the samples to float with a transform iterator, and pass float levels (NVIDIA/cccl "
    "10940 and 10976)."};

inline constexpr CubBug empty_three_way_partition{
    200'302, 200'302, "a three-way partition of no items writes no counts",
    "set the counts to 0 first."};

inline constexpr CubBug merge_sort_race{300'000, 300'002,
                                        "the merge sort has a rare race on sm_90 and later",
                                        "upgrade to CCCL 3.0.3 or later (NVIDIA/cccl 5297)."};

}  // namespace cub_bugs
}  // namespace cubscope
