#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/reduce.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

#define CUBSCOPE_THRUST_REDUCE(row, op, types, ...)                  \
  CUBSCOPE_ALGORITHM(reduce, last, row, CUBSCOPE_VALUE,              \
                     Contract(Primitive::reduce)                     \
                         .with(&Call::values_in, CUBSCOPE_IN(first)) \
                         .accumulated_by(op, CUBSCOPE_LIST types()) __VA_ARGS__)

// Without an operator, Thrust adds in the type of the initial value.
CUBSCOPE_THRUST_REDUCE(, Plus(), (Tag<Value<First>, Value<First>>), )
CUBSCOPE_THRUST_REDUCE((copy, init), Plus(), (Tag<Value<First>, init_type>), .starting_from(init))
CUBSCOPE_THRUST_REDUCE((copy, init)(copy, binary_op), binary_op,
                       (checked::FoldingFrom<binary_op_type, init_type, Value<First>>),
                       .starting_from(init))

#define CUBSCOPE_REDUCE_BY_KEY(row, equal, op, Operator)                                       \
  CUBSCOPE_ALGORITHM(                                                                          \
      reduce_by_key, last, (start, values_first)(start, keys_output)(start, values_output)row, \
      CUBSCOPE_END_OF(keys_output),                                                            \
      Contract(Primitive::reduce_by_key)                                                       \
          .keys(CUBSCOPE_IN(first), CUBSCOPE_OUT(keys_output))                                 \
          .values(CUBSCOPE_IN(values_first), CUBSCOPE_OUT(values_output))                      \
          .compared_by(equal, Tag<First>())                                                    \
          .accumulated_by(op, Folding<CUBSCOPE_LIST Operator, Value<values_first_type>,        \
                                      Value<values_first_type>>()))

#define CUBSCOPE_PLUS_OF_OUTPUT (checked::PlusOf<values_first_type, values_output_type>)
CUBSCOPE_REDUCE_BY_KEY(, Equal(), Plus(), CUBSCOPE_PLUS_OF_OUTPUT)
CUBSCOPE_REDUCE_BY_KEY((copy, binary_pred), binary_pred, Plus(), CUBSCOPE_PLUS_OF_OUTPUT)
CUBSCOPE_REDUCE_BY_KEY((copy, binary_pred)(copy, binary_op), binary_pred, binary_op,
                       (binary_op_type))
