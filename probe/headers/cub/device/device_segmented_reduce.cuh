#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceSegmentedReduce UncheckedDeviceSegmentedReduce
#include_next <cub/device/device_segmented_reduce.cuh>
#undef DeviceSegmentedReduce
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceSegmentedReduce"

#define CUBSCOPE_SEGMENTED_REDUCTION                  \
  Contract(Primitive::segmented_reduce)               \
      .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(d_out)) \
      .segments(num_segments, d_begin_offsets, d_end_offsets)

#define CUBSCOPE_COMBINED_BY(op) combined_by(op, Tag<Value<InputT>, OutputValue<InputT, OutputT>>())

#define CUBSCOPE_SEGMENTED_REDUCE(Name, operation)                                             \
  using Base::Name;                                                                            \
  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class BeginsT, class EndsT> CUBSCOPE_FUNCTION \
  Name(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, ::std::int64_t num_segments,              \
       BeginsT d_begin_offsets, EndsT d_end_offsets, CUBSCOPE_STREAM) {                        \
    CUBSCOPE_CHECK(Name, (d_in, d_out, num_segments, d_begin_offsets, d_end_offsets),          \
                   CUBSCOPE_SEGMENTED_REDUCTION.operation);                                    \
  }

CUB_NAMESPACE_BEGIN

struct DeviceSegmentedReduce : UncheckedDeviceSegmentedReduce {
  using Base = UncheckedDeviceSegmentedReduce;

  CUBSCOPE_SEGMENTED_REDUCE(Sum, CUBSCOPE_COMBINED_BY(Plus()))
  CUBSCOPE_SEGMENTED_REDUCE(Min, CUBSCOPE_COMBINED_BY(::cuda::minimum<>()))
  CUBSCOPE_SEGMENTED_REDUCE(Max, CUBSCOPE_COMBINED_BY(::cuda::maximum<>()))
  CUBSCOPE_SEGMENTED_REDUCE(ArgMin, finds_pairs(Operation::min, d_out))
  CUBSCOPE_SEGMENTED_REDUCE(ArgMax, finds_pairs(Operation::max, d_out))

  using Base::Reduce;
  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class BeginsT, class EndsT, class ReductionOpT,
                    class T>
      CUBSCOPE_FUNCTION Reduce(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out,
                               ::std::int64_t num_segments, BeginsT d_begin_offsets,
                               EndsT d_end_offsets, ReductionOpT reduction_op, T initial_value,
                               CUBSCOPE_STREAM) {
    // CUB 3.0 converts the initial value to the output's type.
    using Initial = ::std::conditional_t<(CUB_VERSION < 300100),
                                         ::cubscope::checked::OutputValue<InputT, OutputT>, T>;
    CUBSCOPE_CHECK(
        Reduce,
        (d_in, d_out, num_segments, d_begin_offsets, d_end_offsets, reduction_op, initial_value),
        CUBSCOPE_SEGMENTED_REDUCTION.combined_by(reduction_op, Tag<Value<InputT>, Initial>())
            .starting_from(initial_value));
  }
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
