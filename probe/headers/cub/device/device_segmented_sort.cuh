#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceSegmentedSort UncheckedDeviceSegmentedSort
#include_next <cub/device/device_segmented_sort.cuh>
#undef DeviceSegmentedSort
#include <cubscope/end_cub.cuh>
#include <cubscope/sort_forms.cuh>

#define CUBSCOPE_CLASS "DeviceSegmentedSort"

#define CUBSCOPE_UNSTABLE_FORM(...) CUBSCOPE_SEGMENTED_FORM(false, __VA_ARGS__)
#define CUBSCOPE_STABLE_FORM(...) CUBSCOPE_SEGMENTED_FORM(true, __VA_ARGS__)

#define CUBSCOPE_SEGMENTED_FORM(is_stable, Name, is_descending, types, buffers, names, roles)      \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class BeginsT, class EndsT> CUBSCOPE_FUNCTION Name(       \
      CUBSCOPE_SCRATCH, CUBSCOPE_LIST buffers, ::std::int64_t num_items,                           \
      ::std::int64_t num_segments, BeginsT d_begin_offsets, EndsT d_end_offsets,                   \
      CUBSCOPE_STREAM) {                                                                           \
    CUBSCOPE_CHECK(Name,                                                                           \
                   (CUBSCOPE_LIST names, num_items, num_segments, d_begin_offsets, d_end_offsets), \
                   Contract(Primitive::segmented_sort)                                             \
                       .descending(is_descending)                                                  \
                       .stable(is_stable)                                                          \
                       .roles.items(num_items)                                                     \
                       .segments(num_segments, d_begin_offsets, d_end_offsets));                   \
  }

CUB_NAMESPACE_BEGIN

struct DeviceSegmentedSort : UncheckedDeviceSegmentedSort {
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

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
