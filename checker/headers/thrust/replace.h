#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/replace.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_MAP(replace, last, (view, old_value)(same_type, new_value), CUBSCOPE_WRITES(first))
CUBSCOPE_MAP(replace_if, last, (copy, pred)(view, new_value), CUBSCOPE_WRITES(first))
CUBSCOPE_MAP(replace_if, last, (start, stencil)(copy, pred)(view, new_value),
             CUBSCOPE_WRITES(first).CUBSCOPE_STENCIL)
CUBSCOPE_MAP(replace_copy, last, (start, result)(view, old_value)(same_type, new_value),
             CUBSCOPE_MAPS)
CUBSCOPE_MAP(replace_copy_if, last, (start, result)(copy, pred)(view, new_value), CUBSCOPE_MAPS)
CUBSCOPE_MAP(replace_copy_if, last, (start, stencil)(start, result)(copy, pred)(view, new_value),
             CUBSCOPE_MAPS.CUBSCOPE_STENCIL)
