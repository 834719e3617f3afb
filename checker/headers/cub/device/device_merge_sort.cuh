#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_merge_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceMergeSort"

#define CUBSCOPE_MERGE_SORT(Name, is_stable, types, buffers, names, roles)             \
  CUBSCOPE_NAME(Name)                                                                  \
  CUBSCOPE_OVERLOAD(Name, (CUBSCOPE_LIST types, class OffsetT, class CompareOpT),      \
                    (counts<OffsetT>),                                                 \
                    (CUBSCOPE_LIST buffers, OffsetT num_items, CompareOpT compare_op), \
                    (CUBSCOPE_LIST names, num_items, compare_op),                      \
                    Contract(Primitive::merge_sort)                                    \
                        .stable(is_stable)                                             \
                        .items(num_items)                                              \
                        .compared_by(compare_op, Tag<KeysT>())                         \
                        .roles)

#define CUBSCOPE_MERGE_KEYS(Name, is_stable)                                    \
  CUBSCOPE_MERGE_SORT(Name, is_stable, (class KeysT), (KeysT d_keys), (d_keys), \
                      keys(CUBSCOPE_IN(d_keys), CUBSCOPE_OUT(d_keys)))

#define CUBSCOPE_MERGE_KEYS_COPY(Name, is_stable)                       \
  CUBSCOPE_MERGE_SORT(Name, is_stable, (class InputKeysT, class KeysT), \
                      (InputKeysT d_input_keys, KeysT d_output_keys),   \
                      (d_input_keys, d_output_keys),                    \
                      keys(CUBSCOPE_IN(d_input_keys), CUBSCOPE_OUT(d_output_keys)))

#define CUBSCOPE_MERGE_PAIRS(Name, is_stable)                            \
  CUBSCOPE_MERGE_SORT(Name, is_stable, (class KeysT, class ItemsT),      \
                      (KeysT d_keys, ItemsT d_items), (d_keys, d_items), \
                      keys(CUBSCOPE_IN(d_keys), CUBSCOPE_OUT(d_keys))    \
                          .values(CUBSCOPE_IN(d_items), CUBSCOPE_OUT(d_items)))

CUBSCOPE_BEGIN_CLASS

struct DeviceMergeSort : UncheckedDeviceMergeSort, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceMergeSort;

  CUBSCOPE_MERGE_KEYS(SortKeys, false)
  CUBSCOPE_MERGE_KEYS(StableSortKeys, true)
  CUBSCOPE_MERGE_KEYS_COPY(SortKeysCopy, false)
  CUBSCOPE_MERGE_KEYS_COPY(StableSortKeysCopy, true)
  CUBSCOPE_MERGE_PAIRS(SortPairs, false)
  CUBSCOPE_MERGE_PAIRS(StableSortPairs, true)
  CUBSCOPE_MERGE_SORT(SortPairsCopy, false,
                      (class InputKeysT, class InputItemsT, class KeysT, class ItemsT),
                      (InputKeysT d_input_keys, InputItemsT d_input_items, KeysT d_output_keys,
                       ItemsT d_output_items),
                      (d_input_keys, d_input_items, d_output_keys, d_output_items),
                      keys(CUBSCOPE_IN(d_input_keys), CUBSCOPE_OUT(d_output_keys))
                          .values(CUBSCOPE_IN(d_input_items), CUBSCOPE_OUT(d_output_items)))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
