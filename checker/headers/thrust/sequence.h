#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/sequence.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_SEQUENCE(row, init, step)                     \
  CUBSCOPE_ALGORITHM(sequence, last, row, CUBSCOPE_NO_OUTCOME, \
                     checked::sequence_from(init, step).CUBSCOPE_WRITES(first))

CUBSCOPE_SEQUENCE(, 0, 1)
CUBSCOPE_SEQUENCE((copy, init), init, 1)
CUBSCOPE_SEQUENCE((copy, init)(same_type, step), init, step)
