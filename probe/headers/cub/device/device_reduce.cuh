#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceReduce UncheckedDeviceReduce
#include_next <cub/device/device_reduce.cuh>
#undef DeviceReduce
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceReduce"

#define CUBSCOPE_REDUCTION(op, ...)                   \
  Contract(Primitive::reduce)                         \
      .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(d_out)) \
      .items(num_items)                               \
      .combined_by(op, Tag<Value<InputT>, __VA_ARGS__>())

#define CUBSCOPE_REDUCE(Name, op, ...)                                                      \
  using Base::Name;                                                                         \
  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class NumItemsT> CUBSCOPE_FUNCTION Name(   \
      CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, NumItemsT num_items, CUBSCOPE_STREAM) { \
    CUBSCOPE_CHECK(Name, (d_in, d_out, num_items), CUBSCOPE_REDUCTION(op, __VA_ARGS__));    \
  }

// The deprecated form's count is `int`. Its second overload takes others before they narrow.
#define CUBSCOPE_ARG_REDUCE(Name, extremum, d_extremum_out)                                       \
  using Base::Name;                                                                               \
  CUBSCOPE_TEMPLATE<class InputT, class ExtremumT, class IndexT> CUBSCOPE_FUNCTION Name(          \
      CUBSCOPE_SCRATCH, InputT d_in, ExtremumT d_extremum_out, IndexT d_index_out,                \
      ::std::int64_t num_items, CUBSCOPE_STREAM) {                                                \
    CUBSCOPE_CHECK(Name, (d_in, d_extremum_out, d_index_out, num_items),                          \
                   Contract(Primitive::reduce)                                                    \
                       .values(CUBSCOPE_IN(d_in), CUBSCOPE_OUT(d_extremum_out))                   \
                       .finds(extremum, CUBSCOPE_OUT(d_index_out))                                \
                       .items(num_items));                                                        \
  }                                                                                               \
  CUBSCOPE_TEMPLATE<class InputT, class OutputT> CUBSCOPE_ARG_REDUCE_TO_PAIR(Name, extremum, int) \
      CUBSCOPE_TEMPLATE<class InputT, class OutputT, class NumItemsT,                             \
                        ::cubscope::checked::IfIntegers<NumItemsT> = 0>                           \
          CUBSCOPE_ARG_REDUCE_TO_PAIR(Name, extremum, NumItemsT)

#define CUBSCOPE_ARG_REDUCE_TO_PAIR(Name, extremum, Items)                                   \
  CCCL_DEPRECATED_BECAUSE("use the overload that has an output each for extremum and index") \
  CUBSCOPE_FUNCTION Name(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, Items num_items,      \
                         CUBSCOPE_STREAM) {                                                  \
    CUBSCOPE_CHECK(Name, (d_in, d_out, num_items),                                           \
                   Contract(Primitive::reduce)                                               \
                       .with(&Call::values_in, CUBSCOPE_IN(d_in))                            \
                       .finds_pairs(extremum, d_out)                                         \
                       .items(as_int(num_items)));                                           \
  }

CUB_NAMESPACE_BEGIN

struct DeviceReduce : UncheckedDeviceReduce {
  using Base = UncheckedDeviceReduce;

  CUBSCOPE_REDUCE(Sum, Plus(), OutputValue<InputT, OutputT>)
  CUBSCOPE_REDUCE(Min, ::cuda::minimum<>(), Value<InputT>)
  CUBSCOPE_REDUCE(Max, ::cuda::maximum<>(), Value<InputT>)

  _CCCL_SUPPRESS_DEPRECATED_PUSH
  CUBSCOPE_ARG_REDUCE(ArgMin, Operation::min, d_min_out)
  CUBSCOPE_ARG_REDUCE(ArgMax, Operation::max, d_max_out)
  _CCCL_SUPPRESS_DEPRECATED_POP

  using Base::Reduce;
  using Base::ReduceByKey;
  using Base::TransformReduce;

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class ReductionOpT, class T, class NumItemsT>
      CUBSCOPE_FUNCTION Reduce(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, NumItemsT num_items,
                               ReductionOpT reduction_op, T init, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(Reduce, (d_in, d_out, num_items, reduction_op, init),
                   CUBSCOPE_REDUCTION(reduction_op, T).starting_from(init));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class ReductionOpT, class TransformOpT, class T,
                    class NumItemsT>
      CUBSCOPE_FUNCTION TransformReduce(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out,
                                        NumItemsT num_items, ReductionOpT reduction_op,
                                        TransformOpT transform_op, T init, CUBSCOPE_STREAM) {
    using Item = ::cubscope::checked::Result<TransformOpT, ::cubscope::checked::Value<InputT>>;
    CUBSCOPE_CHECK(TransformReduce, (d_in, d_out, num_items, reduction_op, transform_op, init),
                   Contract(Primitive::reduce)
                       .values(CUBSCOPE_MAPPED(Item, d_in, transform_op), CUBSCOPE_OUT(d_out))
                       .items(num_items)
                       .combined_by(reduction_op, Tag<Item, T>())
                       .starting_from(init));
  }

  CUBSCOPE_TEMPLATE<class KeysT, class UniqueT, class ValuesT, class AggregatesT, class NumRunsT,
                    class ReductionOpT, class NumItemsT>
      CUBSCOPE_FUNCTION ReduceByKey(CUBSCOPE_SCRATCH, KeysT d_keys_in, UniqueT d_unique_out,
                                    ValuesT d_values_in, AggregatesT d_aggregates_out,
                                    NumRunsT d_num_runs_out, ReductionOpT reduction_op,
                                    NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(ReduceByKey,
                   (d_keys_in, d_unique_out, d_values_in, d_aggregates_out, d_num_runs_out,
                    reduction_op, num_items),
                   Contract(Primitive::reduce_by_key)
                       .keys(CUBSCOPE_IN(d_keys_in), CUBSCOPE_OUT(d_unique_out))
                       .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_aggregates_out))
                       .counted_in(CUBSCOPE_OUT(d_num_runs_out))
                       .items(num_items)
                       .combined_by(reduction_op, Tag<Value<ValuesT>, Value<ValuesT>>()));
  }
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
