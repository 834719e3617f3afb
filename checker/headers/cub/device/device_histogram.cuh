#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_histogram.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>
#include <cuda/std/array>

#define CUBSCOPE_CLASS "DeviceHistogram"

// Each histogram takes one row of samples, or several. The lists hold the template parameters
// before the samples' type, the parameters for the bins, and their names.
#define CUBSCOPE_HISTOGRAMS(Name, function, channels, bins, names, image)                   \
  CUBSCOPE_OVERLOAD_OF(                                                                     \
      Name, function,                                                                       \
      (CUBSCOPE_LIST channels class SamplesT, class CounterT, class LevelT, class OffsetT), \
      (true), (SamplesT d_samples, CUBSCOPE_LIST bins, OffsetT num_samples),                \
      (d_samples, CUBSCOPE_LIST names, num_samples),                                        \
      Contract(Primitive::histogram).image.items(num_samples, "num_samples"))               \
  CUBSCOPE_OVERLOAD_OF(                                                                     \
      Name, function,                                                                       \
      (CUBSCOPE_LIST channels class SamplesT, class CounterT, class LevelT, class OffsetT), \
      (true),                                                                               \
      (SamplesT d_samples, CUBSCOPE_LIST bins, OffsetT num_row_samples, OffsetT num_rows,   \
       ::std::size_t row_stride_bytes),                                                     \
      (d_samples, CUBSCOPE_LIST names, num_row_samples, num_rows, row_stride_bytes),        \
      Contract(Primitive::histogram)                                                        \
          .image.items(num_row_samples, "num_row_samples")                                  \
          .rows(num_rows, row_stride_bytes))

// Some versions take arrays that are not const, and write none.
#define CUBSCOPE_MULTI_HISTOGRAMS(Name, ...)                                                 \
  CUBSCOPE_HISTOGRAMS(Name, (template Name<Channels, Active>), (int Channels, int Active, ), \
                      __VA_ARGS__)
/// As CUBSCOPE_NAME, for a pointer to a function that has the two counts of channels.
#define CUBSCOPE_MULTI_NAME(Name)                                                             \
  template <int Channels, int Active, class = void, class = void, class = void, class = void, \
            class Status = void, class... Parameters,                                         \
            ::std::enable_if_t<::std::is_same_v<Status, cudaError_t>, int> = 0>               \
  static Status Name(Parameters... parameters) {                                              \
    return Name<Channels, Active>(parameters...);                                             \
  }
#define CUBSCOPE_ARRAY(...) ::cuda::std::array<__VA_ARGS__, Active>

CUBSCOPE_BEGIN_CLASS

struct DeviceHistogram : UncheckedDeviceHistogram, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceHistogram;

  CUBSCOPE_MULTI_NAME(MultiHistogramEven)
  CUBSCOPE_MULTI_NAME(MultiHistogramRange)

  CUBSCOPE_NAME(HistogramEven)
  CUBSCOPE_HISTOGRAMS(HistogramEven, (HistogramEven), (),
                      (CounterT * d_histogram, int num_levels, LevelT lower_level,
                       LevelT upper_level),
                      (d_histogram, num_levels, lower_level, upper_level),
                      even_bins(d_samples, 1, 1, &d_histogram, &num_levels, &lower_level,
                                &upper_level))

  CUBSCOPE_NAME(HistogramRange)
  CUBSCOPE_HISTOGRAMS(HistogramRange, (HistogramRange), (),
                      (CounterT * d_histogram, int num_levels, const LevelT* d_levels),
                      (d_histogram, num_levels, const_cast<LevelT*>(d_levels)),
                      range_bins(d_samples, 1, 1, &d_histogram, &num_levels, &d_levels))

  CUBSCOPE_MULTI_HISTOGRAMS(MultiHistogramEven,
                            (CUBSCOPE_ARRAY(CounterT*) d_histogram, CUBSCOPE_ARRAY(int) num_levels,
                             CUBSCOPE_ARRAY(LevelT) lower_level,
                             CUBSCOPE_ARRAY(LevelT) upper_level),
                            (d_histogram, num_levels, lower_level, upper_level),
                            even_bins(d_samples, Channels, Active, d_histogram.data(),
                                      num_levels.data(), lower_level.data(), upper_level.data()))
  CUBSCOPE_MULTI_HISTOGRAMS(MultiHistogramEven,
                            (CounterT * d_histogram[Active], const int num_levels[Active],
                             const LevelT lower_level[Active], const LevelT upper_level[Active]),
                            (d_histogram, const_cast<int*>(num_levels),
                             const_cast<LevelT*>(lower_level), const_cast<LevelT*>(upper_level)),
                            even_bins(d_samples, Channels, Active, d_histogram, num_levels,
                                      lower_level, upper_level))

  CUBSCOPE_MULTI_HISTOGRAMS(MultiHistogramRange,
                            (CUBSCOPE_ARRAY(CounterT*) d_histogram, CUBSCOPE_ARRAY(int) num_levels,
                             CUBSCOPE_ARRAY(const LevelT*) d_levels),
                            (d_histogram, num_levels, d_levels),
                            range_bins(d_samples, Channels, Active, d_histogram.data(),
                                       num_levels.data(), d_levels.data()))
  CUBSCOPE_MULTI_HISTOGRAMS(MultiHistogramRange,
                            (CounterT * d_histogram[Active], const int num_levels[Active],
                             const LevelT* const d_levels[Active]),
                            (d_histogram, const_cast<int*>(num_levels),
                             const_cast<LevelT**>(d_levels)),
                            range_bins(d_samples, Channels, Active, d_histogram, num_levels,
                                       d_levels))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
