#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceHistogram UncheckedDeviceHistogram
#include_next <cub/device/device_histogram.cuh>
#undef DeviceHistogram
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceHistogram"

// Each histogram takes one row of samples, or several. The lists in parentheses hold the template
// parameters before the samples' type, the parameters for the bins, and their names.
#define CUBSCOPE_HISTOGRAMS(attribute, name, function, channels, bins, names, image)             \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST channels class SamplesT, class CounterT, class LevelT,         \
                    class OffsetT>                                                               \
      attribute CUBSCOPE_FUNCTION name(CUBSCOPE_SCRATCH, SamplesT d_samples, CUBSCOPE_LIST bins, \
                                       OffsetT num_samples, CUBSCOPE_STREAM) {                   \
    CUBSCOPE_CHECK_AS(#name, function, (d_samples, CUBSCOPE_LIST names, num_samples),            \
                      Contract(Primitive::histogram).image.items(num_samples, "num_samples"));   \
  }                                                                                              \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST channels class SamplesT, class CounterT, class LevelT,         \
                    class OffsetT>                                                               \
      attribute CUBSCOPE_FUNCTION name(CUBSCOPE_SCRATCH, SamplesT d_samples, CUBSCOPE_LIST bins, \
                                       OffsetT num_row_samples, OffsetT num_rows,                \
                                       ::std::size_t row_stride_bytes, CUBSCOPE_STREAM) {        \
    CUBSCOPE_CHECK_AS(                                                                           \
        #name, function,                                                                         \
        (d_samples, CUBSCOPE_LIST names, num_row_samples, num_rows, row_stride_bytes),           \
        Contract(Primitive::histogram)                                                           \
            .image.items(num_row_samples, "num_row_samples")                                     \
            .rows(num_rows, row_stride_bytes));                                                  \
  }

#define CUBSCOPE_CHANNELS (int Channels, int Active, )
#define CUBSCOPE_ARRAY(...) ::cuda::std::array<__VA_ARGS__, Active>
#define CUBSCOPE_DEPRECATED CCCL_DEPRECATED_BECAUSE("pass cuda::std::array")

CUB_NAMESPACE_BEGIN

struct DeviceHistogram : UncheckedDeviceHistogram {
  using Base = UncheckedDeviceHistogram;

  using Base::HistogramEven;
  using Base::HistogramRange;
  using Base::MultiHistogramEven;
  using Base::MultiHistogramRange;

  CUBSCOPE_HISTOGRAMS(, HistogramEven, (HistogramEven), (),
                      (CounterT * d_histogram, int num_levels, LevelT lower_level,
                       LevelT upper_level),
                      (d_histogram, num_levels, lower_level, upper_level),
                      even_bins(d_samples, 1, 1, &d_histogram, &num_levels, &lower_level,
                                &upper_level))

  CUBSCOPE_HISTOGRAMS(, HistogramRange, (HistogramRange), (),
                      (CounterT * d_histogram, int num_levels, const LevelT* d_levels),
                      (d_histogram, num_levels, d_levels),
                      range_bins(d_samples, 1, 1, &d_histogram, &num_levels, &d_levels))

  CUBSCOPE_HISTOGRAMS(, MultiHistogramEven, (MultiHistogramEven<Channels, Active>),
                      CUBSCOPE_CHANNELS,
                      (CUBSCOPE_ARRAY(CounterT*) d_histogram, CUBSCOPE_ARRAY(int) num_levels,
                       CUBSCOPE_ARRAY(LevelT) lower_level, CUBSCOPE_ARRAY(LevelT) upper_level),
                      (d_histogram, num_levels, lower_level, upper_level),
                      even_bins(d_samples, Channels, Active, d_histogram.data(), num_levels.data(),
                                lower_level.data(), upper_level.data()))

  CUBSCOPE_HISTOGRAMS(, MultiHistogramRange, (MultiHistogramRange<Channels, Active>),
                      CUBSCOPE_CHANNELS,
                      (CUBSCOPE_ARRAY(CounterT*) d_histogram, CUBSCOPE_ARRAY(int) num_levels,
                       CUBSCOPE_ARRAY(const LevelT*) d_levels),
                      (d_histogram, num_levels, d_levels),
                      range_bins(d_samples, Channels, Active, d_histogram.data(), num_levels.data(),
                                 d_levels.data()))

  _CCCL_SUPPRESS_DEPRECATED_PUSH
  CUBSCOPE_HISTOGRAMS(CUBSCOPE_DEPRECATED, MultiHistogramEven,
                      (MultiHistogramEven<Channels, Active>), CUBSCOPE_CHANNELS,
                      (CounterT * d_histogram[Active], const int num_levels[Active],
                       const LevelT lower_level[Active], const LevelT upper_level[Active]),
                      (d_histogram, num_levels, lower_level, upper_level),
                      even_bins(d_samples, Channels, Active, d_histogram, num_levels, lower_level,
                                upper_level))

  CUBSCOPE_HISTOGRAMS(CUBSCOPE_DEPRECATED, MultiHistogramRange,
                      (MultiHistogramRange<Channels, Active>), CUBSCOPE_CHANNELS,
                      (CounterT * d_histogram[Active], const int num_levels[Active],
                       const LevelT* const d_levels[Active]),
                      (d_histogram, num_levels, d_levels),
                      range_bins(d_samples, Channels, Active, d_histogram, num_levels, d_levels))
  _CCCL_SUPPRESS_DEPRECATED_POP
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
