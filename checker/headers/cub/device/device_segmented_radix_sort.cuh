#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_segmented_radix_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/sort_forms.cuh>

#define CUBSCOPE_CLASS "DeviceSegmentedRadixSort"

#define CUBSCOPE_SEGMENTED_RADIX_FORM(Name, is_descending, types, buffers, names, roles)         \
  CUBSCOPE_OVERLOAD(                                                                             \
      Name,                                                                                      \
      (CUBSCOPE_LIST types, class BeginsT, class EndsT, class ItemsT = Braced,                   \
       class SegmentsT = Braced),                                                                \
      (counts<ItemsT, SegmentsT>),                                                               \
      (CUBSCOPE_LIST buffers, ItemsT num_items, SegmentsT num_segments, BeginsT d_begin_offsets, \
       EndsT d_end_offsets, int begin_bit = 0, int end_bit = sizeof(KeyT) * 8),                  \
      (CUBSCOPE_LIST names, num_items, num_segments, d_begin_offsets, d_end_offsets, begin_bit,  \
       end_bit),                                                                                 \
      Contract(Primitive::segmented_radix_sort)                                                  \
          .descending(is_descending)                                                             \
          .stable(true)                                                                          \
          .roles.items(narrow_before(wide_since::segmented_radix_sort, num_items))               \
          .segments(narrow_before(wide_since::segmented_radix_sort, num_segments),               \
                    d_begin_offsets, d_end_offsets)                                              \
          .bits(begin_bit, end_bit, sizeof(KeyT)))

CUBSCOPE_BEGIN_CLASS

struct DeviceSegmentedRadixSort : UncheckedDeviceSegmentedRadixSort,
                                  ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceSegmentedRadixSort;

  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortKeys, false)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortKeysDescending, true)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortPairs, false)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortPairsDescending, true)
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
