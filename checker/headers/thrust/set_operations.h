#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/set_operations.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

// `second_values` is that parameter, if there is one, and the last arguments say what it is for.
#define CUBSCOPE_SET_OPERATION(name, row, comparator, second_values, ...)  \
  CUBSCOPE_ALGORITHM(name, last, CUBSCOPE_SECOND_RANGE(start, result) row, \
                     CUBSCOPE_END_OF(result),                              \
                     CUBSCOPE_TWO_RANGES(set_operation, comparator)        \
                         .variety(Variety::name)                           \
                         .with(&Call::keys_out, CUBSCOPE_OUT(result)))     \
  CUBSCOPE_ALGORITHM(name##_by_key, last,                                  \
                     CUBSCOPE_SECOND_RANGE(start, values_first1)           \
                         second_values CUBSCOPE_TWO_OUTPUTS row,           \
                     CUBSCOPE_END_OF(keys_result),                         \
                     CUBSCOPE_TWO_RANGES(set_operation, comparator)        \
                         .variety(Variety::name)                           \
                         .CUBSCOPE_WRITES_PAIRS __VA_ARGS__)

#define CUBSCOPE_SET_OPERATION_OF_PAIRS(...)                  \
  CUBSCOPE_SET_OPERATION(__VA_ARGS__, (start, values_first2), \
                         .with(&Call::second_values, CUBSCOPE_IN(values_first2)))

#define CUBSCOPE_SET_OPERATIONS_BY(row, comparator)                          \
  CUBSCOPE_SET_OPERATION(set_intersection, row, comparator, , )              \
  CUBSCOPE_SET_OPERATION_OF_PAIRS(set_difference, row, comparator)           \
  CUBSCOPE_SET_OPERATION_OF_PAIRS(set_symmetric_difference, row, comparator) \
  CUBSCOPE_SET_OPERATION_OF_PAIRS(set_union, row, comparator)

CUBSCOPE_SET_OPERATIONS_BY(, Ascending())
CUBSCOPE_SET_OPERATIONS_BY((copy, comp), comp)
