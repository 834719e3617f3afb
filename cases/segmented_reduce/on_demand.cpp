#include "bench/compile/on_demand.hpp"
#include "cases/segmented_reduce/problem.hpp"

// The variants of `segmented_reduce` for any type.

namespace cubscope::segmented_reduce_on_demand {
namespace {

Call by_blocks(const Params& params) {
  Call call{.headers = {"cub/device/device_segmented_reduce.cuh"},
            .operands = {{"const Item*", "in"},
                         {"Item*", "out"},
                         {"int", "segments"},
                         {"const int*", "begins"},
                         {"const int*", "ends"}},
            .function = "cub::DeviceSegmentedReduce::Sum"};
  call.alias("Item", params.type());
  return call;
}

Call by_threads(const Params& params) {
  Call call = by_blocks(params);
  call.headers = {"cub/device/device_for.cuh"};
  call.function = "sum";
  call.definitions = R"(
struct SumSegment {
  const Item* in;
  Item* out;
  const int* begins;
  const int* ends;
  __device__ void operator()(int s) const {
    Item sum{};
    for (int i = begins[s]; i < ends[s]; ++i) sum += in[i];
    out[s] = sum;
  }
};
cudaError_t sum(void* scratch, size_t& bytes, const Item* in, Item* out, int segments,
                const int* begins, const int* ends, cudaStream_t stream) {
  return cub::DeviceFor::Bulk(scratch, bytes, segments, SumSegment{in, out, begins, ends}, stream);
})";
  return call;
}

Call by_calls(const Params& params) {
  Call call = by_blocks(params);
  call.headers = {"cub/device/device_reduce.cuh"};
  call.operands.resize(3);
  call.operands.push_back({"const int*", "host_offsets"});
  call.function = "sum";
  call.definitions = R"(
cudaError_t sum(void* scratch, size_t& bytes, const Item* in, Item* out, int segments,
                const int* offsets, cudaStream_t stream) {
  if (!scratch) return cub::DeviceReduce::Sum(scratch, bytes, in, out, offsets[segments]);
  cudaError_t status = cudaSuccess;
  for (int s = 0; status == cudaSuccess && s < segments; ++s) {
    status = cub::DeviceReduce::Sum(scratch, bytes, in + offsets[s], out + s,
                                    offsets[s + 1] - offsets[s], stream);
  }
  return status;
})";
  return call;
}

Binding bind(SegmentedReduceProblem& problem, Trial& /*trial*/) {
  // A policy may give a segment as little as one warp.
  constexpr std::size_t warp = 32;
  problem.summation.items_per_link = warp;
  return {{{"in", word_of(problem.input.data)},
           {"out", word_of(problem.sums.data)},
           {"segments", problem.sums.size},
           {"begins", word_of(problem.offsets.data)},
           {"ends", word_of(problem.offsets.as<int>() + 1)}}};
}

Binding bind_threads(SegmentedReduceProblem& problem, Trial& trial) {
  Binding binding = bind(problem, trial);
  problem.take_a_thread_a_segment(trial);
  return binding;
}

Binding bind_calls(SegmentedReduceProblem& problem, Trial& trial) {
  problem.take_a_call_a_segment();
  Binding binding = bind(problem, trial);
  const auto offsets = std::make_shared<const std::vector<int>>(problem.read_offsets(trial));
  binding.words["host_offsets"] = word_of(offsets->data());
  binding.host_data = offsets;
  return binding;
}

using Row = RegisterOnDemand<SegmentedReduceProblem>;
[[maybe_unused]] const std::array rows{
    Row("cub", by_blocks, bind, SegmentSumTypes::axis()),
    Row("cub_for", by_threads, bind_threads, SegmentSumTypes::axis()),
    Row("cub_each", by_calls, bind_calls, SegmentSumTypes::axis()),
};

}  // namespace
}  // namespace cubscope::segmented_reduce_on_demand
