#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/finding.hpp"
#include "gpu/executor.hpp"
#include "gpu/number.hpp"

namespace cubscope {

/// The bins that a sample may count in: more than one only where rounding decides.
struct Bins {
  std::int64_t first = 0;
  std::int64_t last = -1;
};

/// One channel of a histogram.
struct Binning {
  Array samples;
  std::size_t first_sample;
  std::size_t channels;
  std::size_t row_pixels;
  std::size_t row_stride;  ///< In samples.
  std::size_t pixels;
  KeyType compared_as;
  std::int64_t bins;
  Array levels;  ///< Absent for even bins.
  Number lower;
  Number upper;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t index_of(std::size_t pixel) const {
    return (pixel / row_pixels * row_stride) + (pixel % row_pixels * channels) + first_sample;
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Number sample(std::size_t pixel) const {
    return Number::at(samples, index_of(pixel)).as(compared_as);
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Bins bins_of(Number value) const {
    if (value < lower || !(value < upper)) {
      return {};
    }
    if (levels.present()) {
      std::int64_t low = 0;
      for (std::int64_t high = bins; high - low > 1;) {
        const std::int64_t middle = (low + high) / 2;
        (value < Number::at(levels, middle) ? high : low) = middle;
      }
      return {low, low};
    }
    if (!value.floating) {
      const auto bin = static_cast<std::int64_t>((value.whole - lower.whole) * bins /
                                                 (upper.whole - lower.whole));
      return {bin, bin};
    }
    const double position =
        (value.real - lower.real) / (upper.real - lower.real) * static_cast<double>(bins);
    const double slack = std::ldexp(position, 4 - digits(compared_as));
    return {static_cast<std::int64_t>(position - slack),
            static_cast<std::int64_t>(position + slack)};
  }
};

/// Rules `value` and `overflow`: each counter has the samples of its bin. One that rounding may put
/// in several counts in exactly one of them.
Findings check_histogram(Executor executor, const Binning& binning, Array histogram);

/// The same for plain samples, and bins between levels of their type.
Findings check_histogram(Executor executor, Array samples, Array levels, Array histogram);

}  // namespace cubscope
