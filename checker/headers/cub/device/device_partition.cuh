#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_partition.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DevicePartition"

#define CUBSCOPE_PARTITION(primitive, out, selected, version) \
  Contract(primitive)                                         \
      .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(out))           \
      .with(&Call::flags, selected)                           \
      .counted_in(CUBSCOPE_OUT(d_num_selected_out))           \
      .items(narrow_before(wide_since::version, num_items))

CUBSCOPE_BEGIN_CLASS

struct DevicePartition : UncheckedDevicePartition, ::cubscope::checked::Conditions {
  using Base = UncheckedDevicePartition;

  CUBSCOPE_NAME(Flagged)
  CUBSCOPE_OVERLOAD(
      Flagged, (class InputT, class FlagsT, class OutputT, class CountT, class NumItemsT = Braced),
      (counts<NumItemsT>),
      (InputT d_in, FlagsT d_flags, OutputT d_out, CountT d_num_selected_out, NumItemsT num_items),
      (d_in, d_flags, d_out, d_num_selected_out, num_items),
      CUBSCOPE_PARTITION(Primitive::partition, d_out, CUBSCOPE_IN(d_flags), select))

  CUBSCOPE_NAME(If)
  CUBSCOPE_OVERLOAD(
      If, (class InputT, class OutputT, class CountT, class SelectOpT, class NumItemsT = Braced),
      (counts<NumItemsT>),
      (InputT d_in, OutputT d_out, CountT d_num_selected_out, NumItemsT num_items,
       SelectOpT select_op),
      (d_in, d_out, d_num_selected_out, num_items, select_op),
      CUBSCOPE_PARTITION(Primitive::partition, d_out, CUBSCOPE_TESTED(d_in, select_op), select))
  CUBSCOPE_OVERLOAD(If,
                    (class InputT, class FirstT, class SecondT, class UnselectedT, class CountT,
                     class FirstOpT, class SecondOpT, class NumItemsT = Braced),
                    (iterators<FirstT> && counts<NumItemsT>),
                    (InputT d_in, FirstT d_first_part_out, SecondT d_second_part_out,
                     UnselectedT d_unselected_out, CountT d_num_selected_out, NumItemsT num_items,
                     FirstOpT first_op, SecondOpT second_op),
                    (d_in, d_first_part_out, d_second_part_out, d_unselected_out,
                     d_num_selected_out, num_items, first_op, second_op),
                    CUBSCOPE_PARTITION(Primitive::three_way_partition, d_first_part_out,
                                       CUBSCOPE_TESTED(d_in, first_op), three_way_partition)
                        .with(&Call::second_flags, CUBSCOPE_TESTED(d_in, second_op))
                        .with(&Call::second_out, CUBSCOPE_OUT(d_second_part_out))
                        .with(&Call::rejected_out, CUBSCOPE_OUT(d_unselected_out)))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
