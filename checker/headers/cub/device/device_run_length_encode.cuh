#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_run_length_encode.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceRunLengthEncode"

#define CUBSCOPE_ENCODING(Name, primitive, runs, lengths)                                        \
  CUBSCOPE_NAME(Name)                                                                            \
  CUBSCOPE_OVERLOAD(                                                                             \
      Name, (class InputT, class RunsT, class LengthsT, class CountT, class NumItemsT = Braced), \
      (counts<NumItemsT>),                                                                       \
      (InputT d_in, RunsT runs, LengthsT lengths, CountT d_num_runs_out, NumItemsT num_items),   \
      (d_in, runs, lengths, d_num_runs_out, num_items),                                          \
      Contract(primitive)                                                                        \
          .keys(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(runs))                                           \
          .with(&Call::values_out, CUBSCOPE_OUT(lengths))                                        \
          .counted_in(CUBSCOPE_OUT(d_num_runs_out))                                              \
          .items(narrow_before(wide_since::encode, num_items)))

CUBSCOPE_BEGIN_CLASS

struct DeviceRunLengthEncode : UncheckedDeviceRunLengthEncode, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceRunLengthEncode;

  CUBSCOPE_ENCODING(Encode, Primitive::encode, d_unique_out, d_counts_out)
  CUBSCOPE_ENCODING(NonTrivialRuns, Primitive::non_trivial_runs, d_offsets_out, d_lengths_out)
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
