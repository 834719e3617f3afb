#include "cases/sort/problem.hpp"
#include "cases/sort_values.hpp"

// The variants of `sort` for any key, value and direction.

namespace cubscope::sort_on_demand {
namespace {

Call counted_call(const Params& params, const char* header, const char* function,
                  std::vector<Call::Operand> more = {}) {
  more.insert(more.begin(), {"Count", "n"});
  Call call = sort_call(params, header, function, more);
  call.alias("Count", params.text("count") == "64" ? KeyType::u64 : KeyType::i32);
  return call;
}

Binding bind(SortProblem& problem, Trial& /*trial*/) {
  Binding binding =
      SortArrays{problem.keys_in, problem.values_in, problem.keys_out, problem.values_out}
          .binding();
  binding.words["begin_bit"] = static_cast<std::uint64_t>(problem.ordering.bits.begin);
  binding.words["end_bit"] = static_cast<std::uint64_t>(problem.ordering.bits.end);
  return binding;
}

Call radix(const Params& params) {
  return counted_call(params, "cub/device/device_radix_sort.cuh", "cub::DeviceRadixSort::Sort",
                      {{"int", "begin_bit"}, {"int", "end_bit"}});
}

/// It tells the problem in which halves the result lies.
Call double_buffer(const Params& params) {
  Call call = radix(params);
  call.operands = {{"Key*", "keys"},     {"Key*", "other_keys"},     {"Key**", "sorted_keys"},
                   {"Value*", "values"}, {"Value*", "other_values"}, {"Value**", "sorted_values"},
                   {"Count", "n"},       {"int", "begin_bit"},       {"int", "end_bit"}};
  call.definitions = concat(R"(
cudaError_t sort(void* scratch, size_t& bytes, Key* keys, Key* other_keys, Key** sorted_keys,
                 Value* values, Value* other_values, Value** sorted_values, Count n, int begin_bit,
                 int end_bit, cudaStream_t stream) {
  cub::DoubleBuffer<Key> key_pair(keys, other_keys);
  cub::DoubleBuffer<Value> value_pair(values, other_values);
  const cudaError_t status = )",
                            std::exchange(call.function, "sort"), "(scratch, bytes, key_pair, ",
                            value_layout(params).bytes != 0 ? "value_pair, " : "",
                            R"(n, begin_bit, end_bit, stream);
  *sorted_keys = key_pair.Current();
  *sorted_values = value_pair.Current();
  return status;
})");
  return call;
}

Binding bind_double_buffer(SortProblem& problem, Trial& trial) {
  problem.start_from_outputs(trial);
  Workspace& workspace = trial.workspace();
  Binding binding = bind(problem, trial);
  binding.words.insert(
      {{"keys", word_of(problem.keys_out.data)},
       {"other_keys", word_of(workspace.spare("keys_alternate", problem.keys_in).data)},
       {"sorted_keys", word_of(static_cast<const void*>(&problem.keys_out.data))},
       {"values", word_of(problem.values_out.data)},
       {"other_values", word_of(workspace.spare("values_alternate", problem.values_in).data)},
       {"sorted_values", word_of(static_cast<const void*>(&problem.values_out.data))}});
  return binding;
}

/// Each pass of the sort then moves four bytes for a value, and the value itself moves once.
Call gather(const Params& params) {
  Call call = radix(params);
  call.headers.insert({"thrust/execution_policy.h", "thrust/gather.h", "thrust/sequence.h"});
  call.definitions = concat(R"(
cudaError_t sort(void* scratch, size_t& bytes, const Key* keys_in, Key* keys_out,
                 const Value* values_in, Value* values_out, Count n, int begin_bit, int end_bit,
                 cudaStream_t stream) {
  const size_t room = (size_t(n) / 64 + 1) * 64;
  auto* const indices = static_cast<std::uint32_t*>(scratch);
  auto* const order = scratch ? indices + room : nullptr;
  const auto policy = thrust::cuda::par_nosync.on(stream);
  size_t for_sort = bytes - 2 * room * sizeof(*order);
  if (scratch) thrust::sequence(policy, indices, indices + n);
  const cudaError_t status = )",
                            std::exchange(call.function, "sort"),
                            R"((scratch ? order + room : nullptr, for_sort, keys_in, keys_out,
      indices, order, n, begin_bit, end_bit, stream);
  bytes = for_sort + 2 * room * sizeof(*order);
  if (scratch && status == cudaSuccess) thrust::gather(policy, order, order + n, values_in, values_out);
  return status;
})");
  return call;
}

Objection declines_small_values(const Params& params) {
  return value_layout(params).bytes > sizeof(std::uint32_t)
             ? std::nullopt
             : Objection("takes values that are larger than an index");
}

Call merge(const Params& params) {
  const bool pairs = value_layout(params).bytes != 0;
  Call call = counted_call(params, "cub/device/device_merge_sort.cuh", "");
  call.headers.insert("cuda/std/functional");
  call.function = concat("cub::DeviceMergeSort::StableSort", pairs ? "Pairs" : "Keys");
  call.operands = {{"Key*", "keys"}, {"Value*", "values"}, {"Count", "n"}, {"Order", "compare"}};
  if (!pairs) {
    call.operands.erase(call.operands.begin() + 1);
  }
  call.definitions =
      concat("using Order = cuda::std::", is_descending(params) ? "greater" : "less", "<Key>;");
  return call;
}

Binding bind_in_place(SortProblem& problem, Trial& trial) {
  require_no_nan(trial, problem.keys_in);
  problem.start_from_outputs(trial);
  return {{{"keys", word_of(problem.keys_out.data)},
           {"values", word_of(problem.values_out.data)},
           {"n", problem.keys_in.size},
           {"compare", 0}}};
}

Call fast(const Params& params) {
  return counted_call(params, "kernels/device_sort.cuh", "cubscope::DeviceSort::Sort");
}

using Row = RegisterOnDemand<SortProblem>;
[[maybe_unused]] const std::array rows{
    Row("cub_radix", radix, bind, SortProblem::AllKeys::axis()),
    Row("cub_radix_double_buffer", double_buffer, bind_double_buffer, SortProblem::Keys::axis()),
    Row("cub_merge", merge, bind_in_place, SortProblem::MoreKeys::axis()),
    Row("fast", fast, bind, SortProblem::MoreKeys::axis()),
    Row(VariantSpec{.name = "cub_gather",
                    .api = "cub::DeviceRadixSort of indices, and thrust::gather",
                    .declines = declines_small_values},
        gather, bind),
};

}  // namespace
}  // namespace cubscope::sort_on_demand
