#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceMergeSort UncheckedDeviceMergeSort
#include_next <cub/device/device_merge_sort.cuh>
#undef DeviceMergeSort
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceMergeSort"

#define CUBSCOPE_MERGE_CONTRACT(is_stable) \
  Contract(Primitive::merge_sort)          \
      .stable(is_stable)                   \
      .items(num_items)                    \
      .compared_by(compare_op, Tag<KeysT>())

#define CUBSCOPE_MERGE_KEYS(Name, is_stable)                                                       \
  using Base::Name;                                                                                \
  CUBSCOPE_TEMPLATE<class KeysT, class OffsetT, class CompareOpT> CUBSCOPE_FUNCTION Name(          \
      CUBSCOPE_SCRATCH, KeysT d_keys, OffsetT num_items, CompareOpT compare_op, CUBSCOPE_STREAM) { \
    CUBSCOPE_CHECK(                                                                                \
        Name, (d_keys, num_items, compare_op),                                                     \
        CUBSCOPE_MERGE_CONTRACT(is_stable).keys(CUBSCOPE_IN(d_keys), CUBSCOPE_OUT(d_keys)));       \
  }

#define CUBSCOPE_MERGE_KEYS_COPY(Name, is_stable)                                            \
  using Base::Name;                                                                          \
  CUBSCOPE_TEMPLATE<class InputKeysT, class KeysT, class OffsetT, class CompareOpT>          \
      CUBSCOPE_FUNCTION Name(CUBSCOPE_SCRATCH, InputKeysT d_input_keys, KeysT d_output_keys, \
                             OffsetT num_items, CompareOpT compare_op, CUBSCOPE_STREAM) {    \
    CUBSCOPE_CHECK(Name, (d_input_keys, d_output_keys, num_items, compare_op),               \
                   CUBSCOPE_MERGE_CONTRACT(is_stable).keys(CUBSCOPE_IN(d_input_keys),        \
                                                           CUBSCOPE_OUT(d_output_keys)));    \
  }

#define CUBSCOPE_MERGE_PAIRS(Name, is_stable)                                                     \
  using Base::Name;                                                                               \
  CUBSCOPE_TEMPLATE<class KeysT, class ItemsT, class OffsetT, class CompareOpT> CUBSCOPE_FUNCTION \
  Name(CUBSCOPE_SCRATCH, KeysT d_keys, ItemsT d_items, OffsetT num_items, CompareOpT compare_op,  \
       CUBSCOPE_STREAM) {                                                                         \
    CUBSCOPE_CHECK(Name, (d_keys, d_items, num_items, compare_op),                                \
                   CUBSCOPE_MERGE_CONTRACT(is_stable)                                             \
                       .keys(CUBSCOPE_IN(d_keys), CUBSCOPE_OUT(d_keys))                           \
                       .values(CUBSCOPE_IN(d_items), CUBSCOPE_OUT(d_items)));                     \
  }

CUB_NAMESPACE_BEGIN

struct DeviceMergeSort : UncheckedDeviceMergeSort {
  using Base = UncheckedDeviceMergeSort;

  CUBSCOPE_MERGE_KEYS(SortKeys, false)
  CUBSCOPE_MERGE_KEYS(StableSortKeys, true)
  CUBSCOPE_MERGE_KEYS_COPY(SortKeysCopy, false)
  CUBSCOPE_MERGE_KEYS_COPY(StableSortKeysCopy, true)
  CUBSCOPE_MERGE_PAIRS(SortPairs, false)
  CUBSCOPE_MERGE_PAIRS(StableSortPairs, true)

  using Base::SortPairsCopy;
  CUBSCOPE_TEMPLATE<class InputKeysT, class InputItemsT, class KeysT, class ItemsT, class OffsetT,
                    class CompareOpT>
      CUBSCOPE_FUNCTION SortPairsCopy(CUBSCOPE_SCRATCH, InputKeysT d_input_keys,
                                      InputItemsT d_input_items, KeysT d_output_keys,
                                      ItemsT d_output_items, OffsetT num_items,
                                      CompareOpT compare_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(
        SortPairsCopy,
        (d_input_keys, d_input_items, d_output_keys, d_output_items, num_items, compare_op),
        CUBSCOPE_MERGE_CONTRACT(false)
            .keys(CUBSCOPE_IN(d_input_keys), CUBSCOPE_OUT(d_output_keys))
            .values(CUBSCOPE_IN(d_input_items), CUBSCOPE_OUT(d_output_items)));
  }
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
