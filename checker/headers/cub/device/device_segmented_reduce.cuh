#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_segmented_reduce.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceSegmentedReduce"

#define CUBSCOPE_SEGMENTED_REDUCTION \
  Contract(Primitive::segmented_reduce).values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(d_out))

// With offsets, and with segments of one size. The lists hold what follows those.
#define CUBSCOPE_SEGMENTED_REDUCE(Name, types, parameters, names, ...)                          \
  CUBSCOPE_NAME(Name)                                                                           \
  CUBSCOPE_OVERLOAD(                                                                            \
      Name,                                                                                     \
      (class InputT, class OutputT, class BeginsT, class EndsT,                                 \
       CUBSCOPE_LIST types class SegmentsT = Braced),                                           \
      (iterators<OutputT, BeginsT> && counts<SegmentsT>),                                       \
      (InputT d_in, OutputT d_out, SegmentsT num_segments, BeginsT d_begin_offsets,             \
       EndsT d_end_offsets CUBSCOPE_LIST parameters),                                           \
      (d_in, d_out, num_segments, d_begin_offsets, d_end_offsets CUBSCOPE_LIST names),          \
      CUBSCOPE_SEGMENTED_REDUCTION                                                              \
          .segments(narrow_before(wide_since::segmented_reduce, num_segments), d_begin_offsets, \
                    d_end_offsets)                                                              \
          .__VA_ARGS__)                                                                         \
  CUBSCOPE_OVERLOAD(                                                                            \
      Name,                                                                                     \
      (class InputT, class OutputT, CUBSCOPE_LIST types class SegmentsT = Braced,               \
       class SizeT = Braced),                                                                   \
      (iterators<OutputT> && counts<SegmentsT, SizeT>),                                         \
      (InputT d_in, OutputT d_out, SegmentsT num_segments,                                      \
       SizeT segment_size CUBSCOPE_LIST parameters),                                            \
      (d_in, d_out, num_segments, segment_size CUBSCOPE_LIST names),                            \
      CUBSCOPE_SEGMENTED_REDUCTION.equal_segments(num_segments, segment_size).__VA_ARGS__)

#define CUBSCOPE_COMBINED_BY(op) combined_by(op, Tag<Value<InputT>, OutputValue<InputT, OutputT>>())

CUBSCOPE_BEGIN_CLASS

struct DeviceSegmentedReduce : UncheckedDeviceSegmentedReduce, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceSegmentedReduce;

  CUBSCOPE_SEGMENTED_REDUCE(Sum, (), (), (), CUBSCOPE_COMBINED_BY(Plus()))
  CUBSCOPE_SEGMENTED_REDUCE(Min, (), (), (), CUBSCOPE_COMBINED_BY(Minimum()))
  CUBSCOPE_SEGMENTED_REDUCE(Max, (), (), (), CUBSCOPE_COMBINED_BY(Maximum()))
  CUBSCOPE_SEGMENTED_REDUCE(ArgMin, (), (), (), finds_pairs(Operation::min, d_out))
  CUBSCOPE_SEGMENTED_REDUCE(ArgMax, (), (), (), finds_pairs(Operation::max, d_out))
  CUBSCOPE_SEGMENTED_REDUCE(
      Reduce, (class ReductionOpT, class T, ), (, ReductionOpT reduction_op, T initial_value),
      (, reduction_op, initial_value),
      combined_by(reduction_op,
                  Tag<Value<InputT>, ::std::conditional_t<::cubscope::checked::keeps_initial_type,
                                                          T, OutputValue<InputT, OutputT>>>())
          .starting_from(initial_value))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
