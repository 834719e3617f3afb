#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/binary_search.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

// For one value, a look at all the keys would take far longer than the search.
#define CUBSCOPE_SEARCH(name, row, comparator)                                   \
  CUBSCOPE_VISITS(name, (view, value)row)                                        \
  CUBSCOPE_ALGORITHM(                                                            \
      name, last, CUBSCOPE_SECOND_RANGE(start, result) row, CUBSCOPE_NO_OUTCOME, \
      CUBSCOPE_TWO_RANGES(search, comparator).variety(Variety::name).CUBSCOPE_WRITES(result))

#define CUBSCOPE_SEARCHES_BY(row, comparator)     \
  CUBSCOPE_SEARCH(lower_bound, row, comparator)   \
  CUBSCOPE_SEARCH(upper_bound, row, comparator)   \
  CUBSCOPE_SEARCH(binary_search, row, comparator) \
  CUBSCOPE_VISITS(equal_range, (view, value)row)

CUBSCOPE_SEARCHES_BY(, Ascending())
CUBSCOPE_SEARCHES_BY((copy, comp), comp)
