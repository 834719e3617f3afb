#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/logical.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_VISITS(all_of, (copy, pred))
CUBSCOPE_VISITS(any_of, (copy, pred))
CUBSCOPE_VISITS(none_of, (copy, pred))
