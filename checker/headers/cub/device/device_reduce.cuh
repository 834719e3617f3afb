#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_reduce.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceReduce"

#define CUBSCOPE_REDUCTION(op, ...)                   \
  Contract(Primitive::reduce)                         \
      .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(d_out)) \
      .items(num_items)                               \
      .combined_by(op, Tag<Value<InputT>, __VA_ARGS__>())

#define CUBSCOPE_REDUCE(Name, op, ...)                                                           \
  CUBSCOPE_NAME(Name)                                                                            \
  CUBSCOPE_OVERLOAD(Name, (class InputT, class OutputT, class NumItemsT), (true),                \
                    (InputT d_in, OutputT d_out, NumItemsT num_items), (d_in, d_out, num_items), \
                    CUBSCOPE_REDUCTION(op, __VA_ARGS__))

#define CUBSCOPE_ARG_REDUCTION(extremum, d_extremum_out)       \
  Contract(Primitive::reduce)                                  \
      .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(d_extremum_out)) \
      .finds(extremum, CUBSCOPE_OUT(d_index_out))              \
      .items(num_items)

// To an output each for extremum and index, by `<` or by a comparator; or to one pair of them.
#define CUBSCOPE_ARG_REDUCE(Name, extremum, d_extremum_out)                                     \
  CUBSCOPE_NAME(Name)                                                                           \
  CUBSCOPE_OVERLOAD(                                                                            \
      Name, (class InputT, class ExtremumT, class IndexT), (iterators<ExtremumT, IndexT>),      \
      (InputT d_in, ExtremumT d_extremum_out, IndexT d_index_out, ::std::int64_t num_items),    \
      (d_in, d_extremum_out, d_index_out, num_items),                                           \
      CUBSCOPE_ARG_REDUCTION(extremum, d_extremum_out))                                         \
  CUBSCOPE_OVERLOAD(Name, (class InputT, class ExtremumT, class IndexT, class CompareOpT),      \
                    (iterators<ExtremumT, IndexT> && operators<CompareOpT>),                    \
                    (InputT d_in, ExtremumT d_extremum_out, IndexT d_index_out,                 \
                     ::std::int64_t num_items, CompareOpT compare_op),                          \
                    (d_in, d_extremum_out, d_index_out, num_items, compare_op),                 \
                    CUBSCOPE_ARG_REDUCTION(Operation::custom, d_extremum_out))                  \
  CUBSCOPE_WITH_SCRATCH(Name, (Name), (class InputT, class OutputT, class NumItemsT = Braced),  \
                        (counts<NumItemsT>), (InputT d_in, OutputT d_out, NumItemsT num_items), \
                        (d_in, d_out, num_items),                                               \
                        Contract(Primitive::reduce)                                             \
                            .with(&Call::values_in, CUBSCOPE_IN(d_in))                          \
                            .finds_pairs(extremum, d_out)                                       \
                            .items(narrow_before(wide_since::never, num_items)))

CUBSCOPE_BEGIN_CLASS

struct DeviceReduce : UncheckedDeviceReduce, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceReduce;

  CUBSCOPE_REDUCE(Sum, Plus(), OutputValue<InputT, OutputT>)
  CUBSCOPE_REDUCE(Min, Minimum(), Value<InputT>)
  CUBSCOPE_REDUCE(Max, Maximum(), Value<InputT>)
  CUBSCOPE_ARG_REDUCE(ArgMin, Operation::min, d_min_out)
  CUBSCOPE_ARG_REDUCE(ArgMax, Operation::max, d_max_out)

  CUBSCOPE_NAME(Reduce)
  CUBSCOPE_OVERLOAD(
      Reduce, (class InputT, class OutputT, class ReductionOpT, class T, class NumItemsT), (true),
      (InputT d_in, OutputT d_out, NumItemsT num_items, ReductionOpT reduction_op, T init),
      (d_in, d_out, num_items, reduction_op, init),
      CUBSCOPE_REDUCTION(reduction_op, T).starting_from(init))

  CUBSCOPE_NAME(TransformReduce)
  CUBSCOPE_OVERLOAD(TransformReduce,
                    (class InputT, class OutputT, class ReductionOpT, class TransformOpT, class T,
                     class NumItemsT),
                    (true),
                    (InputT d_in, OutputT d_out, NumItemsT num_items, ReductionOpT reduction_op,
                     TransformOpT transform_op, T init),
                    (d_in, d_out, num_items, reduction_op, transform_op, init),
                    Contract(Primitive::reduce)
                        .values(CUBSCOPE_TRANSFORMED(d_in, transform_op), CUBSCOPE_OUT(d_out))
                        .items(num_items)
                        .combined_by(reduction_op, Tag<Result<TransformOpT, Value<InputT>>, T>())
                        .starting_from(init))

  CUBSCOPE_NAME(ReduceByKey)
  CUBSCOPE_OVERLOAD(ReduceByKey,
                    (class KeysT, class UniqueT, class ValuesT, class AggregatesT, class NumRunsT,
                     class ReductionOpT, class NumItemsT),
                    (true),
                    (KeysT d_keys_in, UniqueT d_unique_out, ValuesT d_values_in,
                     AggregatesT d_aggregates_out, NumRunsT d_num_runs_out,
                     ReductionOpT reduction_op, NumItemsT num_items),
                    (d_keys_in, d_unique_out, d_values_in, d_aggregates_out, d_num_runs_out,
                     reduction_op, num_items),
                    Contract(Primitive::reduce_by_key)
                        .keys(CUBSCOPE_IN(d_keys_in), CUBSCOPE_OUT(d_unique_out))
                        .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_aggregates_out))
                        .counted_in(CUBSCOPE_OUT(d_num_runs_out))
                        .items(num_items)
                        .combined_by(reduction_op, Tag<Value<ValuesT>, Value<ValuesT>>()))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
