#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/transform.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_MAP(transform, last, (start, result)(copy, op), CUBSCOPE_MAPS)
CUBSCOPE_MAP(transform, last, (start, first2)(start, result)(copy, op),
             CUBSCOPE_MAPS.CUBSCOPE_ALSO_READS(first2))
CUBSCOPE_MAP(transform_if, last, (start, result)(copy, op)(copy, pred), CUBSCOPE_MAPS)
CUBSCOPE_MAP(transform_if, last, (start, stencil)(start, result)(copy, op)(copy, pred),
             CUBSCOPE_MAPS.CUBSCOPE_STENCIL)
CUBSCOPE_MAP(transform_if, last,
             (start, first2)(start, stencil)(start, result)(copy, op)(copy, pred),
             CUBSCOPE_MAPS.CUBSCOPE_ALSO_READS(first2).CUBSCOPE_STENCIL)
