#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/for_each.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_VISITS(for_each, (copy, f))
CUBSCOPE_MAP(for_each_n, n, (copy, f), CUBSCOPE_READS(first))
