#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceRunLengthEncode UncheckedDeviceRunLengthEncode
#include_next <cub/device/device_run_length_encode.cuh>
#undef DeviceRunLengthEncode
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceRunLengthEncode"

// CUB's count is `int`. The second overload takes those of other types before they narrow.
#define CUBSCOPE_ENCODINGS(Name, ...)                                                             \
  using Base::Name;                                                                               \
  CUBSCOPE_TEMPLATE<class InputT, class RunsT, class LengthsT, class CountT> CUBSCOPE_ENCODING(   \
      int, Name, __VA_ARGS__)                                                                     \
      CUBSCOPE_TEMPLATE<class InputT, class RunsT, class LengthsT, class CountT, class NumItemsT, \
                        ::cubscope::checked::IfIntegers<NumItemsT> = 0>                           \
          CUBSCOPE_ENCODING(NumItemsT, Name, __VA_ARGS__)

#define CUBSCOPE_ENCODING(Items, Name, primitive, runs, lengths)                      \
  CUBSCOPE_FUNCTION Name(CUBSCOPE_SCRATCH, InputT d_in, RunsT runs, LengthsT lengths, \
                         CountT d_num_runs_out, Items num_items, CUBSCOPE_STREAM) {   \
    CUBSCOPE_CHECK(Name, (d_in, runs, lengths, d_num_runs_out, num_items),            \
                   Contract(primitive)                                                \
                       .keys(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(runs))                   \
                       .with(&Call::values_out, CUBSCOPE_OUT(lengths))                \
                       .counted_in(CUBSCOPE_OUT(d_num_runs_out))                      \
                       .items(as_int_in_3_0(num_items)));                             \
  }

CUB_NAMESPACE_BEGIN

struct DeviceRunLengthEncode : UncheckedDeviceRunLengthEncode {
  using Base = UncheckedDeviceRunLengthEncode;

  CUBSCOPE_ENCODINGS(Encode, Primitive::encode, d_unique_out, d_counts_out)
  CUBSCOPE_ENCODINGS(NonTrivialRuns, Primitive::non_trivial_runs, d_offsets_out, d_lengths_out)
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
