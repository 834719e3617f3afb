#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_radix_sort.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/sort_forms.cuh>

#define CUBSCOPE_CLASS "DeviceRadixSort"

// The three ways to choose the key's bits.
#define CUBSCOPE_RADIX_FORM(Name, is_descending, types, buffers, names, roles)              \
  CUBSCOPE_OVERLOAD(                                                                        \
      Name, (CUBSCOPE_LIST types, class NumItemsT), (counts<NumItemsT>),                    \
      (CUBSCOPE_LIST buffers, NumItemsT num_items, int begin_bit = 0,                       \
       int end_bit = sizeof(KeyT) * 8),                                                     \
      (CUBSCOPE_LIST names, num_items, begin_bit, end_bit),                                 \
      CUBSCOPE_RADIX_CONTRACT(is_descending, roles).bits(begin_bit, end_bit, sizeof(KeyT))) \
  CUBSCOPE_OVERLOAD(Name, (CUBSCOPE_LIST types, class NumItemsT, class DecomposerT),        \
                    (counts<NumItemsT> && operators<DecomposerT>),                          \
                    (CUBSCOPE_LIST buffers, NumItemsT num_items, DecomposerT decomposer,    \
                     int begin_bit, int end_bit),                                           \
                    (CUBSCOPE_LIST names, num_items, decomposer, begin_bit, end_bit),       \
                    CUBSCOPE_RADIX_CONTRACT(is_descending, roles)                           \
                        .decomposed()                                                       \
                        .bits(begin_bit, end_bit, sizeof(KeyT)))                            \
  CUBSCOPE_OVERLOAD(Name, (CUBSCOPE_LIST types, class NumItemsT, class DecomposerT),        \
                    (counts<NumItemsT> && operators<DecomposerT>),                          \
                    (CUBSCOPE_LIST buffers, NumItemsT num_items, DecomposerT decomposer),   \
                    (CUBSCOPE_LIST names, num_items, decomposer),                           \
                    CUBSCOPE_RADIX_CONTRACT(is_descending, roles).decomposed())

#define CUBSCOPE_RADIX_CONTRACT(is_descending, roles) \
  Contract(Primitive::radix_sort).descending(is_descending).stable(true).roles.items(num_items)

CUBSCOPE_BEGIN_CLASS

struct DeviceRadixSort : UncheckedDeviceRadixSort, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceRadixSort;

  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_RADIX_FORM, SortKeys, false)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_RADIX_FORM, SortKeysDescending, true)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_RADIX_FORM, SortPairs, false)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_RADIX_FORM, SortPairsDescending, true)
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
