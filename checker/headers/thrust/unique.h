#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/unique.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_UNIQUE_KEYS(out, equal)           \
  Contract(Primitive::unique)                      \
      .keys(CUBSCOPE_IN(first), CUBSCOPE_OUT(out)) \
      .compared_by(equal, Tag<First>())

#define CUBSCOPE_UNIQUES_BY(row, equal)                                                     \
  CUBSCOPE_ALGORITHM(unique, last, row, CUBSCOPE_END_OF(first),                             \
                     CUBSCOPE_UNIQUE_KEYS(first, equal))                                    \
  CUBSCOPE_ALGORITHM(unique_copy, last, (start, result)row, CUBSCOPE_END_OF(result),        \
                     CUBSCOPE_UNIQUE_KEYS(result, equal))                                   \
  CUBSCOPE_ALGORITHM(unique_by_key, last, (start, values_first)row, CUBSCOPE_END_OF(first), \
                     CUBSCOPE_UNIQUE_KEYS(first, equal)                                     \
                         .values(CUBSCOPE_IN(values_first), CUBSCOPE_OUT(values_first)))    \
  CUBSCOPE_ALGORITHM(unique_by_key_copy, last,                                              \
                     (start, values_first)(start, keys_result)(start, values_result)row,    \
                     CUBSCOPE_END_OF(keys_result),                                          \
                     CUBSCOPE_UNIQUE_KEYS(keys_result, equal)                               \
                         .values(CUBSCOPE_IN(values_first), CUBSCOPE_OUT(values_result)))   \
  CUBSCOPE_VISITS(unique_count, row)

CUBSCOPE_UNIQUES_BY(, Equal())
CUBSCOPE_UNIQUES_BY((copy, binary_pred), binary_pred)
