#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_segmented_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/sort_forms.cuh>

#define CUBSCOPE_CLASS "DeviceSegmentedSort"

#define CUBSCOPE_UNSTABLE_FORM(...) CUBSCOPE_SEGMENTED_FORM(false, __VA_ARGS__)
#define CUBSCOPE_STABLE_FORM(...) CUBSCOPE_SEGMENTED_FORM(true, __VA_ARGS__)

#define CUBSCOPE_SEGMENTED_FORM(is_stable, Name, is_descending, types, buffers, names, roles)    \
  CUBSCOPE_OVERLOAD(                                                                             \
      Name,                                                                                      \
      (CUBSCOPE_LIST types, class BeginsT, class EndsT, class ItemsT = Braced,                   \
       class SegmentsT = Braced),                                                                \
      (counts<ItemsT, SegmentsT>),                                                               \
      (CUBSCOPE_LIST buffers, ItemsT num_items, SegmentsT num_segments, BeginsT d_begin_offsets, \
       EndsT d_end_offsets),                                                                     \
      (CUBSCOPE_LIST names, num_items, num_segments, d_begin_offsets, d_end_offsets),            \
      Contract(Primitive::segmented_sort)                                                        \
          .descending(is_descending)                                                             \
          .stable(is_stable)                                                                     \
          .roles.items(narrow_before(wide_since::segmented_sort, num_items))                     \
          .segments(narrow_before(wide_since::segmented_sort, num_segments), d_begin_offsets,    \
                    d_end_offsets))

CUBSCOPE_BEGIN_CLASS

struct DeviceSegmentedSort : UncheckedDeviceSegmentedSort, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceSegmentedSort;

  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_UNSTABLE_FORM, SortKeys, false)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_UNSTABLE_FORM, SortKeysDescending, true)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_UNSTABLE_FORM, SortPairs, false)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_UNSTABLE_FORM, SortPairsDescending, true)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_STABLE_FORM, StableSortKeys, false)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_STABLE_FORM, StableSortKeysDescending, true)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_STABLE_FORM, StableSortPairs, false)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_STABLE_FORM, StableSortPairsDescending, true)
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
