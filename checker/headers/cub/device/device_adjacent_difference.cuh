#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_adjacent_difference.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceAdjacentDifference"

#define CUBSCOPE_DIFFERENCE(Name, looks_right, types, buffers, names, in, out)                  \
  CUBSCOPE_NAME(Name)                                                                           \
  CUBSCOPE_OVERLOAD(                                                                            \
      Name,                                                                                     \
      (CUBSCOPE_LIST types, class DifferenceOpT = ::cubscope::checked::Minus, class NumItemsT), \
      (counts<NumItemsT> && operators<DifferenceOpT>),                                          \
      (CUBSCOPE_LIST buffers, NumItemsT num_items, DifferenceOpT difference_op = {}),           \
      (CUBSCOPE_LIST names, num_items, difference_op),                                          \
      Contract(Primitive::difference)                                                           \
          .descending(looks_right)                                                              \
          .values(CUBSCOPE_IN(in), CUBSCOPE_OUT(out))                                           \
          .items(num_items)                                                                     \
          .subtracted_by(difference_op, Tag<decltype(in), decltype(out)>()))

#define CUBSCOPE_DIFFERENCES(Name, looks_right)                                              \
  CUBSCOPE_DIFFERENCE(Name, looks_right, (class DataT), (DataT d_input), (d_input), d_input, \
                      d_input)                                                               \
  CUBSCOPE_DIFFERENCE(Name##Copy, looks_right, (class InputT, class OutputT),                \
                      (InputT d_input, OutputT d_output), (d_input, d_output), d_input, d_output)

CUBSCOPE_BEGIN_CLASS

struct DeviceAdjacentDifference : UncheckedDeviceAdjacentDifference,
                                  ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceAdjacentDifference;

  CUBSCOPE_DIFFERENCES(SubtractLeft, false)
  CUBSCOPE_DIFFERENCES(SubtractRight, true)
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
