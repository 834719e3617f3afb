#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/adjacent_difference.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_ADJACENT_DIFFERENCE(row, op)                                            \
  CUBSCOPE_ALGORITHM(adjacent_difference, last, (start, result)row, CUBSCOPE_NO_OUTCOME, \
                     Contract(Primitive::difference)                                     \
                         .values(CUBSCOPE_IN(first), CUBSCOPE_OUT(result))               \
                         .subtracted_by(op, Tag<First, result_type>()))

CUBSCOPE_ADJACENT_DIFFERENCE(, Minus())
CUBSCOPE_ADJACENT_DIFFERENCE((copy, binary_op), binary_op)
