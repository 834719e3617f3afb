#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/reverse.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_MAP(reverse, last, , CUBSCOPE_WRITES(first))
CUBSCOPE_ALGORITHM(reverse_copy, last, (start, result), CUBSCOPE_NO_OUTCOME,
                   Contract(Primitive::rearrangement).CUBSCOPE_MAPS)
