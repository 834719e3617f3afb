#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/gather.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_GATHER(name, before, after, ...)                                 \
  CUBSCOPE_ALGORITHM(name, last, before(start, input_first)(start, result) after, \
                     CUBSCOPE_NO_OUTCOME,                                         \
                     Contract(Primitive::gather)                                  \
                         .with(&Call::indices, checked::input("map", first))      \
                         .values(CUBSCOPE_OUT(input_first), CUBSCOPE_OUT(result)) __VA_ARGS__)

CUBSCOPE_GATHER(gather, , , )
CUBSCOPE_GATHER(gather_if, (start, stencil), , .with(&Call::flags, CUBSCOPE_IN(stencil)))
CUBSCOPE_GATHER(gather_if, (start, stencil), (copy, pred),
                .with(&Call::flags, CUBSCOPE_TESTED(stencil, pred)))
