#include <cuda_bf16.h>

#include <cub/device/device_histogram.cuh>
#include <cuda/std/array>

#include "scenario.hpp"

namespace scenario::histograms {
namespace {

using Histogram = cub::DeviceHistogram;
template <class T>
using Two = cuda::std::array<T, 2>;

// Pixels of three channels, two of them counted; then the same with padded rows.
#define BOTH_SHAPES(function, channels, ...)                 \
  VALIDATED(function, samples, __VA_ARGS__, n / (channels)); \
  VALIDATED(function, samples, __VA_ARGS__, 300, 100, 1000 * sizeof(*samples))

SCENARIO(histogram_overloads) {
  int* samples = random_below(100);
  const int* levels = upload<int>({0, 1, 10, 50, 101});
  Two<int*> counts{space<int>(10), space<int>(10)};
  Two<int> level_counts{5, 3};
  Two<int> lower{0, -7};
  Two<int> upper{100, 200};
  Two<const int*> both_levels{levels, levels + 2};
  BOTH_SHAPES(Histogram::HistogramEven, 1, counts[0], 8, 0, 100);
  BOTH_SHAPES(Histogram::HistogramRange, 1, counts[0], 5, levels);
#if CUB_VERSION >= 300000
  BOTH_SHAPES((Histogram::MultiHistogramEven<3, 2>), 3, counts, level_counts, lower, upper);
  BOTH_SHAPES((Histogram::MultiHistogramRange<3, 2>), 3, counts, level_counts, both_levels);
#endif
  BOTH_SHAPES((Histogram::MultiHistogramEven<3, 2>), 3, counts.data(), level_counts.data(),
              lower.data(), upper.data());
  BOTH_SHAPES((Histogram::MultiHistogramRange<3, 2>), 3, counts.data(), level_counts.data(),
              both_levels.data());
}

SCENARIO(histogram_of_floats_on_the_edges) {
  auto* samples = generate<float>(n, [](std::size_t i) { return noise(i) % 70 * 0.1; });
  VALIDATED(Histogram::HistogramEven, samples, space<int>(70), 71, 0.0F, 7.0F, n);
}

SCENARIO(histogram_mistakes) {
  int* samples = positions(100);
  int* counts = space<int>(10);
  const int* falling = upload<int>({0, 150, 120});
  FINDS("error out-of-bounds: d_histogram needs 11", Histogram::HistogramEven, samples, counts, 12,
        0, 100, 100);
  FINDS("error order: d_levels[2] = 120", Histogram::HistogramRange, samples, counts, 3, falling,
        100);
  FINDS("note surprise: is the upper level", Histogram::HistogramEven, samples, counts, 11, 0, 99,
        100);
  FINDS("warning value: row_stride_bytes", Histogram::HistogramEven, samples, counts, 11, 0, 100, 8,
        2, 8);
  FINDS("error overlap: d_histogram", Histogram::HistogramEven, samples, samples + 5, 11, 0, 100,
        100);
}

SCENARIO(histogram_of_bfloats) {
  const __nv_bfloat16 lower(0.F);
  const __nv_bfloat16 upper(8.F);
  VALIDATED(Histogram::HistogramEven, space<__nv_bfloat16>(n), space<int>(8), 9, lower, upper, n);
}

SCENARIO(histogram_of_bfloats_in_fine_bins) {
  const auto whole = [](std::size_t i) { return static_cast<float>(i); };
  // With room for the counts that CUB puts past the last bin.
  int* counts = space<int>(1024);
  VALIDATED(Histogram::HistogramEven, generate<float>(256, whole), counts, 401, 0.F, 256.F, 256);
  // CUB 3.5 divides by a range that it never set, and its bins may lie outside any allocation.
  FINDS("error cub-bug: ", Histogram::HistogramEven, generate<__nv_bfloat16>(256, whole), counts,
        401, __nv_bfloat16(0.F), __nv_bfloat16(256.F), 256);
}

}  // namespace
}  // namespace scenario::histograms
