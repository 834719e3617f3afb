#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/inner_product.h>
#include <cubscope/end.cuh>

#include <cubscope/algorithm.cuh>

// The last arguments are the type of a product.
#define CUBSCOPE_INNER_PRODUCT(row, add, Add, multiply, ...)                                    \
  CUBSCOPE_ALGORITHM(                                                                           \
      inner_product, last, (start, first2)(copy, init)row, CUBSCOPE_VALUE,                      \
      Contract(Primitive::reduce)                                                               \
          .with(&Call::values_in, checked::paired_input("first", checked::paired<__VA_ARGS__>(  \
                                                                     first, first2, multiply))) \
          .with(&Call::second_values, CUBSCOPE_OUT(first2))                                     \
          .second_items(checked::length_of(first, last), "")                                    \
          .accumulated_by(add, checked::FoldingOfResults<Add, init_type, __VA_ARGS__>())        \
          .starting_from(init))

CUBSCOPE_INNER_PRODUCT(, Plus(), ::cuda::std::plus<init_type>,
                       (checked::Product<init_type, Value<First>, Value<first2_type>>()),
                       typename checked::Product<init_type, Value<First>, Value<first2_type>>::Type)
CUBSCOPE_INNER_PRODUCT((copy, binary_op1)(copy, binary_op2), binary_op1, binary_op1_type,
                       binary_op2, Result<binary_op2_type, Value<First>, Value<first2_type>>)
