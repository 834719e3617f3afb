#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DevicePartition UncheckedDevicePartition
#include_next <cub/device/device_partition.cuh>
#undef DevicePartition
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DevicePartition"

#define CUBSCOPE_PARTITION(primitive, out, selected) \
  Contract(primitive)                                \
      .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(out))  \
      .with(&Call::flags, selected)                  \
      .counted_in(CUBSCOPE_OUT(d_num_selected_out))  \
      .items(num_items)

CUB_NAMESPACE_BEGIN

struct DevicePartition : UncheckedDevicePartition {
  using Base = UncheckedDevicePartition;

  using Base::Flagged;
  using Base::If;

  CUBSCOPE_TEMPLATE<class InputT, class FlagsT, class OutputT, class CountT, class NumItemsT>
      CUBSCOPE_FUNCTION Flagged(CUBSCOPE_SCRATCH, InputT d_in, FlagsT d_flags, OutputT d_out,
                                CountT d_num_selected_out, NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(Flagged, (d_in, d_flags, d_out, d_num_selected_out, num_items),
                   CUBSCOPE_PARTITION(Primitive::partition, d_out, CUBSCOPE_IN(d_flags)));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class CountT, class SelectOpT, class NumItemsT>
      CUBSCOPE_FUNCTION If(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, CountT d_num_selected_out,
                           NumItemsT num_items, SelectOpT select_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(
        If, (d_in, d_out, d_num_selected_out, num_items, select_op),
        CUBSCOPE_PARTITION(Primitive::partition, d_out, CUBSCOPE_TESTED(d_in, select_op)));
  }

  CUBSCOPE_TEMPLATE<class InputT, class FirstT, class SecondT, class UnselectedT, class CountT,
                    class FirstOpT, class SecondOpT, class NumItemsT>
      CUBSCOPE_FUNCTION If(CUBSCOPE_SCRATCH, InputT d_in, FirstT d_first_part_out,
                           SecondT d_second_part_out, UnselectedT d_unselected_out,
                           CountT d_num_selected_out, NumItemsT num_items, FirstOpT first_op,
                           SecondOpT second_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(If,
                   (d_in, d_first_part_out, d_second_part_out, d_unselected_out, d_num_selected_out,
                    num_items, first_op, second_op),
                   CUBSCOPE_PARTITION(Primitive::three_way_partition, d_first_part_out,
                                      CUBSCOPE_TESTED(d_in, first_op))
                       .with(&Call::second_flags, CUBSCOPE_TESTED(d_in, second_op))
                       .with(&Call::second_out, CUBSCOPE_OUT(d_second_part_out))
                       .with(&Call::rejected_out, CUBSCOPE_OUT(d_unselected_out)));
  }
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
