#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/find.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_VISITS(find, (view, value))
CUBSCOPE_VISITS(find_if, (copy, pred))
CUBSCOPE_VISITS(find_if_not, (copy, pred))
