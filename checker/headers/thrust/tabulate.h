#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/tabulate.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_MAP(tabulate, last, (copy, unary_op), CUBSCOPE_WRITES(first))
