#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/partition.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_SPLITS_BY(name, is_stable, row, tested)                                    \
  CUBSCOPE_ALGORITHM(name, last, row(copy, pred), CUBSCOPE_END_OF(first),                   \
                     Contract(Primitive::split)                                             \
                         .stable(is_stable)                                                 \
                         .values(CUBSCOPE_IN(first), CUBSCOPE_OUT(first))                   \
                         .with(&Call::flags, CUBSCOPE_TESTED(tested, pred)))                \
  CUBSCOPE_ALGORITHM(name##_copy, last, row(start, out_true)(start, out_false)(copy, pred), \
                     CUBSCOPE_END_OF(out_true),                                             \
                     Contract(Primitive::select)                                            \
                         .values(CUBSCOPE_IN(first), CUBSCOPE_OUT(out_true))                \
                         .with(&Call::rejected_out, CUBSCOPE_OUT(out_false))                \
                         .with(&Call::flags, CUBSCOPE_TESTED(tested, pred)))

CUBSCOPE_SPLITS_BY(partition, false, , first)
CUBSCOPE_SPLITS_BY(partition, false, (start, stencil), stencil)
CUBSCOPE_SPLITS_BY(stable_partition, true, , first)
CUBSCOPE_SPLITS_BY(stable_partition, true, (start, stencil), stencil)

CUBSCOPE_VISITS(partition_point, (copy, pred))
CUBSCOPE_VISITS(is_partitioned, (copy, pred))
