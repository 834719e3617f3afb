#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/scatter.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_SCATTER(name, before, after, ...)                                             \
  CUBSCOPE_ALGORITHM(name, last, (start, map)before(start, result) after, CUBSCOPE_NO_OUTCOME, \
                     Contract(Primitive::scatter)                                              \
                         .with(&Call::indices, CUBSCOPE_IN(map))                               \
                         .values(CUBSCOPE_IN(first), CUBSCOPE_OUT(result)) __VA_ARGS__)

CUBSCOPE_SCATTER(scatter, , , )
CUBSCOPE_SCATTER(scatter_if, (start, stencil), , .with(&Call::flags, CUBSCOPE_IN(stencil)))
CUBSCOPE_SCATTER(scatter_if, (start, stencil), (copy, pred),
                 .with(&Call::flags, CUBSCOPE_TESTED(stencil, pred)))
