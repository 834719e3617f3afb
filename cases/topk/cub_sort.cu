#include <cub/device/device_segmented_radix_sort.cuh>

#include "cases/even_offsets.cuh"
#include "cases/topk/problem.hpp"

namespace cubscope::topk_cub_sort {
namespace {

using Index = TopKProblem::Index;

constexpr unsigned threads = 256;

/// Packs the first k of each sorted row of n into rows of k, a thread an output.
template <class Key>
__global__ void take_first_k(const Key* keys, const Index* positions, TopKShape shape, Key* values,
                             Index* indices) {
  const std::size_t i = (std::size_t{blockIdx.x} * threads) + threadIdx.x;
  if (i < shape.rows * shape.k) {
    const std::size_t source = (i / shape.k * shape.n) + (i % shape.k);
    values[i] = keys[source];
    indices[i] = positions[source];
  }
}

template <class Key>
void measure(const TopKProblem& problem, Trial& trial) {
  Workspace& workspace = trial.workspace();
  const std::size_t items = problem.input.size;
  const Array positions = workspace.positions("positions", items, problem.shape.n);
  auto* sorted_keys = workspace.scratch<Key>("sorted_keys", items);
  auto* sorted_positions = workspace.scratch<Index>("sorted_positions", items);
  const auto offsets = even_offsets(problem.shape.n);

  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    const cudaError_t status = cub::DeviceSegmentedRadixSort::SortPairsDescending(
        scratch, bytes, problem.input.as<const Key>(), sorted_keys, positions.as<const Index>(),
        sorted_positions, static_cast<int>(items), static_cast<int>(problem.shape.rows), offsets,
        offsets + 1, 0, bit_width(problem.input.type), trial.stream());
    if (status == cudaSuccess && scratch != nullptr) {
      take_first_k<<<(problem.values.size / threads) + 1, threads, 0, trial.stream()>>>(
          sorted_keys, sorted_positions, problem.shape, problem.values.as<Key>(),
          problem.indices.as<Index>());
    }
    return status;
  });
}

void run(TopKProblem& problem, Trial& trial) {
  TopKProblem::Keys::visit(problem.input.type,
                           [&](auto key) { measure<decltype(key)>(problem, trial); });
}

Objection declines(const Params& params) { return limit_to_int_count(topk_items(params)); }

const RegisterVariant<TopKProblem> variant(
    {.name = "cub_sort",
     .api = "cub::DeviceSegmentedRadixSort, then the first k",
     .declines = declines},
    run);

}  // namespace
}  // namespace cubscope::topk_cub_sort
