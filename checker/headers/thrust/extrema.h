#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/extrema.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_VISITS(min_element, )
CUBSCOPE_VISITS(min_element, (copy, comp))
CUBSCOPE_VISITS(max_element, )
CUBSCOPE_VISITS(max_element, (copy, comp))
CUBSCOPE_VISITS(minmax_element, )
CUBSCOPE_VISITS(minmax_element, (copy, comp))
