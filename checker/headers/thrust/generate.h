#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/generate.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_MAP(generate, last, (copy, gen), CUBSCOPE_WRITES(first))
CUBSCOPE_MAP(generate_n, n, (copy, gen), CUBSCOPE_WRITES(first))
