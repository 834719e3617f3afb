#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceSegmentedRadixSort UncheckedDeviceSegmentedRadixSort
#include_next <cub/device/device_segmented_radix_sort.cuh>
#undef DeviceSegmentedRadixSort
#include <cubscope/end_cub.cuh>
#include <cubscope/sort_forms.cuh>

#define CUBSCOPE_CLASS "DeviceSegmentedRadixSort"

// CUB's counts are `int`. The second overload takes those of other types before they narrow.
#define CUBSCOPE_SEGMENTED_RADIX_FORM(Name, is_descending, types, ...)                           \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class BeginsT, class EndsT>                             \
  CUBSCOPE_SEGMENTED_RADIX_SORT(int, int, Name, is_descending, __VA_ARGS__)                      \
      CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class BeginsT, class EndsT, class ItemsT,           \
                        class SegmentsT, ::cubscope::checked::IfIntegers<ItemsT, SegmentsT> = 0> \
          CUBSCOPE_SEGMENTED_RADIX_SORT(ItemsT, SegmentsT, Name, is_descending, __VA_ARGS__)

#define CUBSCOPE_SEGMENTED_RADIX_SORT(Items, Segments, Name, is_descending, buffers, names, roles) \
  CUBSCOPE_FUNCTION Name(CUBSCOPE_SCRATCH, CUBSCOPE_LIST buffers, Items num_items,                 \
                         Segments num_segments, BeginsT d_begin_offsets, EndsT d_end_offsets,      \
                         int begin_bit = 0, int end_bit = sizeof(KeyT) * 8, CUBSCOPE_STREAM) {     \
    CUBSCOPE_CHECK(Name,                                                                           \
                   (CUBSCOPE_LIST names, num_items, num_segments, d_begin_offsets, d_end_offsets,  \
                    begin_bit, end_bit),                                                           \
                   Contract(Primitive::segmented_radix_sort)                                       \
                       .descending(is_descending)                                                  \
                       .stable(true)                                                               \
                       .roles.items(as_int_in_3_0(num_items))                                      \
                       .segments(as_int_in_3_0(num_segments), d_begin_offsets, d_end_offsets)      \
                       .bits(begin_bit, end_bit));                                                 \
  }

CUB_NAMESPACE_BEGIN

struct DeviceSegmentedRadixSort : UncheckedDeviceSegmentedRadixSort {
  using Base = UncheckedDeviceSegmentedRadixSort;

  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortKeys, false)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortKeysDescending, true)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortPairs, false)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_SEGMENTED_RADIX_FORM, SortPairsDescending, true)
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
