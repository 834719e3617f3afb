#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceRadixSort UncheckedDeviceRadixSort
#include_next <cub/device/device_radix_sort.cuh>
#undef DeviceRadixSort
#include <cubscope/end_cub.cuh>
#include <cubscope/sort_forms.cuh>

#define CUBSCOPE_CLASS "DeviceRadixSort"

// The three ways to choose the key's bits.
#define CUBSCOPE_RADIX_FORM(Name, is_descending, types, buffers, names, roles)                     \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class NumItemsT> CUBSCOPE_FUNCTION Name(                  \
      CUBSCOPE_SCRATCH, CUBSCOPE_LIST buffers, NumItemsT num_items, int begin_bit = 0,             \
      int end_bit = sizeof(KeyT) * 8, CUBSCOPE_STREAM) {                                           \
    CUBSCOPE_CHECK(Name, (CUBSCOPE_LIST names, num_items, begin_bit, end_bit),                     \
                   CUBSCOPE_RADIX_CONTRACT(is_descending, roles).bits(begin_bit, end_bit));        \
  }                                                                                                \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class NumItemsT, class DecomposerT> CUBSCOPE_FUNCTION_IF( \
      !::std::is_convertible_v<DecomposerT, int>)                                                  \
      Name(CUBSCOPE_SCRATCH, CUBSCOPE_LIST buffers, NumItemsT num_items, DecomposerT decomposer,   \
           int begin_bit, int end_bit, CUBSCOPE_STREAM) {                                          \
    CUBSCOPE_CHECK(                                                                                \
        Name, (CUBSCOPE_LIST names, num_items, decomposer, begin_bit, end_bit),                    \
        CUBSCOPE_RADIX_CONTRACT(is_descending, roles).decomposed().bits(begin_bit, end_bit));      \
  }                                                                                                \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class NumItemsT, class DecomposerT> CUBSCOPE_FUNCTION_IF( \
      !::std::is_convertible_v<DecomposerT, int>)                                                  \
      Name(CUBSCOPE_SCRATCH, CUBSCOPE_LIST buffers, NumItemsT num_items, DecomposerT decomposer,   \
           CUBSCOPE_STREAM) {                                                                      \
    CUBSCOPE_CHECK(Name, (CUBSCOPE_LIST names, num_items, decomposer),                             \
                   CUBSCOPE_RADIX_CONTRACT(is_descending, roles).decomposed());                    \
  }

#define CUBSCOPE_RADIX_CONTRACT(is_descending, roles) \
  Contract(Primitive::radix_sort).descending(is_descending).stable(true).roles.items(num_items)

CUB_NAMESPACE_BEGIN

struct DeviceRadixSort : UncheckedDeviceRadixSort {
  using Base = UncheckedDeviceRadixSort;

  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_RADIX_FORM, SortKeys, false)
  CUBSCOPE_SORTS_OF_KEYS(CUBSCOPE_RADIX_FORM, SortKeysDescending, true)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_RADIX_FORM, SortPairs, false)
  CUBSCOPE_SORTS_OF_PAIRS(CUBSCOPE_RADIX_FORM, SortPairsDescending, true)
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
