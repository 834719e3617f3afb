#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/sort.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_SORT(is_stable, comparator) \
  checked::sort_by(comparator, Tag<First>()) \
      .stable(is_stable)                     \
      .keys(CUBSCOPE_IN(first), CUBSCOPE_OUT(first))

#define CUBSCOPE_SORTS_BY(name, is_stable, row, comparator)                                      \
  CUBSCOPE_ALGORITHM(name, last, row, CUBSCOPE_NO_OUTCOME, CUBSCOPE_SORT(is_stable, comparator)) \
  CUBSCOPE_ALGORITHM(name##_by_key, last, (start, values_first)row, CUBSCOPE_NO_OUTCOME,         \
                     CUBSCOPE_SORT(is_stable, comparator)                                        \
                         .values(CUBSCOPE_IN(values_first), CUBSCOPE_OUT(values_first)))

CUBSCOPE_SORTS_BY(sort, false, , Ascending())
CUBSCOPE_SORTS_BY(sort, false, (copy, comp), comp)
CUBSCOPE_SORTS_BY(stable_sort, true, , Ascending())
CUBSCOPE_SORTS_BY(stable_sort, true, (copy, comp), comp)

CUBSCOPE_VISITS(is_sorted, )
CUBSCOPE_VISITS(is_sorted, (copy, comp))
CUBSCOPE_VISITS(is_sorted_until, )
CUBSCOPE_VISITS(is_sorted_until, (copy, comp))
