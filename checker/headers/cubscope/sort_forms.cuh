#pragma once

#include <cubscope/overload.cuh>

// The radix and segmented sorts each take their buffers as pointers or as DoubleBuffers. These
// declare both through `FORM(Name, is_descending, types, buffers, names, roles)`. Its three lists
// hold the buffers' template parameters, parameters and names; `roles` continues a Contract.

#define CUBSCOPE_SORTS_OF_KEYS(FORM, Name, is_descending)                               \
  CUBSCOPE_NAME(Name)                                                                   \
  FORM(Name, is_descending, (class KeyT), (const KeyT* d_keys_in, KeyT* d_keys_out),    \
       (d_keys_in, d_keys_out), keys(CUBSCOPE_IN(d_keys_in), CUBSCOPE_OUT(d_keys_out))) \
  FORM(Name, is_descending, (class KeyT), (DoubleBuffer<KeyT> & d_keys), (d_keys),      \
       key_halves(d_keys))

#define CUBSCOPE_SORTS_OF_PAIRS(FORM, Name, is_descending)                                         \
  CUBSCOPE_NAME(Name)                                                                              \
  FORM(Name, is_descending, (class KeyT, class ValueT),                                            \
       (const KeyT* d_keys_in, KeyT* d_keys_out, const ValueT* d_values_in, ValueT* d_values_out), \
       (d_keys_in, d_keys_out, d_values_in, d_values_out),                                         \
       keys(CUBSCOPE_IN(d_keys_in), CUBSCOPE_OUT(d_keys_out))                                      \
           .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_values_out)))                          \
  FORM(Name, is_descending, (class KeyT, class ValueT),                                            \
       (DoubleBuffer<KeyT> & d_keys, DoubleBuffer<ValueT> & d_values), (d_keys, d_values),         \
       key_halves(d_keys).value_halves(d_values))
