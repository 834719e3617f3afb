#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_topk.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceTopK"

#define CUBSCOPE_SELECT_TOP(is_descending, roles) \
  Contract(Primitive::top_k).descending(is_descending).roles.items(num_items).second_items(k, "k")

// With the keys' own order, and with a decomposer.
#define CUBSCOPE_TOP(Name, is_descending, types, buffers, names, roles)                   \
  CUBSCOPE_NAME(Name)                                                                     \
  CUBSCOPE_OVERLOAD(                                                                      \
      Name, (CUBSCOPE_LIST types, class NumItemsT, class NumOutT), (iterators<KeysOutT>), \
      (CUBSCOPE_LIST buffers, NumItemsT num_items, NumOutT k),                            \
      (CUBSCOPE_LIST names, num_items, k), CUBSCOPE_SELECT_TOP(is_descending, roles))     \
  CUBSCOPE_OVERLOAD(                                                                      \
      Name, (CUBSCOPE_LIST types, class NumItemsT, class NumOutT, class DecomposerT),     \
      (iterators<KeysOutT> && operators<DecomposerT>),                                    \
      (CUBSCOPE_LIST buffers, NumItemsT num_items, NumOutT k, DecomposerT decomposer),    \
      (CUBSCOPE_LIST names, num_items, k, decomposer),                                    \
      CUBSCOPE_SELECT_TOP(is_descending, roles).decomposed())

#define CUBSCOPE_TOPS(Extremum, is_descending)                                              \
  CUBSCOPE_TOP(Extremum##Keys, is_descending, (class KeysT, class KeysOutT),                \
               (KeysT d_keys_in, KeysOutT d_keys_out), (d_keys_in, d_keys_out),             \
               keys(CUBSCOPE_IN(d_keys_in), CUBSCOPE_OUT(d_keys_out)))                      \
  CUBSCOPE_TOP(                                                                             \
      Extremum##Pairs, is_descending,                                                       \
      (class KeysT, class KeysOutT, class ValuesT, class ValuesOutT),                       \
      (KeysT d_keys_in, KeysOutT d_keys_out, ValuesT d_values_in, ValuesOutT d_values_out), \
      (d_keys_in, d_keys_out, d_values_in, d_values_out),                                   \
      keys(CUBSCOPE_IN(d_keys_in), CUBSCOPE_OUT(d_keys_out))                                \
          .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_values_out)))

CUBSCOPE_BEGIN_CLASS

struct DeviceTopK : UncheckedDeviceTopK, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceTopK;

  CUBSCOPE_TOPS(Max, true)
  CUBSCOPE_TOPS(Min, false)
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
