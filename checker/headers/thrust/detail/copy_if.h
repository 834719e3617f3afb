#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/detail/copy_if.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_SELECTS(copy_if, (start, result)(copy, pred), result, first, pred)
CUBSCOPE_SELECTS(copy_if, (start, stencil)(start, result)(copy, pred), result, stencil, pred)
