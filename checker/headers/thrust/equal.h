#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/equal.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_MAP(equal, last, (start, first2), CUBSCOPE_READS(first).CUBSCOPE_ALSO_READS(first2))
CUBSCOPE_MAP(equal, last, (start, first2)(copy, pred),
             CUBSCOPE_READS(first).CUBSCOPE_ALSO_READS(first2))
