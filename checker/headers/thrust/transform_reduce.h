#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/transform_reduce.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

CUBSCOPE_ALGORITHM(
    transform_reduce, last, (copy, unary_op)(copy, init)(copy, binary_op), CUBSCOPE_VALUE,
    Contract(Primitive::reduce)
        .with(&Call::values_in, CUBSCOPE_TRANSFORMED(first, unary_op))
        .accumulated_by(binary_op, checked::FoldingOfResults<binary_op_type, init_type,
                                                             Result<unary_op_type, Value<First>>>())
        .starting_from(init))
