#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/remove.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_SELECTS(remove, (view, value), first, first, checked::unlike(value))
CUBSCOPE_SELECTS(remove_copy, (start, result)(view, value), result, first, checked::unlike(value))
CUBSCOPE_SELECTS(remove_if, (copy, pred), first, first, checked::negated(pred))
CUBSCOPE_SELECTS(remove_if, (start, stencil)(copy, pred), first, stencil, checked::negated(pred))
CUBSCOPE_SELECTS(remove_copy_if, (start, result)(copy, pred), result, first, checked::negated(pred))
CUBSCOPE_SELECTS(remove_copy_if, (start, stencil)(start, result)(copy, pred), result, stencil,
                 checked::negated(pred))
