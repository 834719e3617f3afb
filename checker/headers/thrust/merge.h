#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/merge.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_MERGES_BY(row, comparator)                                                       \
  CUBSCOPE_ALGORITHM(                                                                             \
      merge, last, CUBSCOPE_SECOND_RANGE(start, result) row, CUBSCOPE_NO_OUTCOME,                 \
      CUBSCOPE_TWO_RANGES(merge, comparator).with(&Call::keys_out, CUBSCOPE_OUT(result)))         \
  CUBSCOPE_ALGORITHM(                                                                             \
      merge_by_key, last,                                                                         \
      CUBSCOPE_SECOND_RANGE(start, values_first1)(start, values_first2) CUBSCOPE_TWO_OUTPUTS row, \
      CUBSCOPE_NO_OUTCOME,                                                                        \
      CUBSCOPE_TWO_RANGES(merge, comparator)                                                      \
          .CUBSCOPE_WRITES_PAIRS.with(&Call::second_values, CUBSCOPE_IN(values_first2)))

CUBSCOPE_MERGES_BY(, Ascending())
CUBSCOPE_MERGES_BY((copy, comp), comp)
