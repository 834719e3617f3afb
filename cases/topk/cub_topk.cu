#include <cub/version.cuh>

// CUB has DeviceTopK from CCCL 3.2 on.
#if CUB_VERSION >= 300200

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_topk.cuh>

#include "cases/topk/problem.hpp"

namespace cubscope::topk_cub_topk {
namespace {

using Index = TopKProblem::Index;

template <class Key>
void measure(const TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  const cuda::std::execution::env environment{
      cuda::stream_ref(trial.stream()),
      cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                               cuda::execution::output_ordering::unsorted)};
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    cudaError_t status = cudaSuccess;
    for (std::size_t row = 0; row < shape.rows && status == cudaSuccess; ++row) {
      status = cub::DeviceTopK::MaxPairs(
          scratch, bytes, problem.input.as<const Key>() + (row * shape.n),
          problem.values.as<Key>() + (row * shape.k), thrust::counting_iterator<Index>(0),
          problem.indices.as<Index>() + (row * shape.k), static_cast<Index>(shape.n),
          static_cast<Index>(shape.k), environment);
    }
    return status;
  });
}

void run(TopKProblem& problem, Trial& trial) {
  TopKProblem::Keys::visit(problem.input.type,
                           [&](auto key) { measure<decltype(key)>(problem, trial); });
}

Objection declines(const Params& params) {
  if (params.count("n") == 0) {
    return "takes no empty row";
  }
  return params.count("rows") > 64 ? Objection("takes at most 64 rows, as each is a call")
                                   : std::nullopt;
}

const RegisterVariant<TopKProblem> variant(
    {.name = "cub_topk", .api = "cub::DeviceTopK, a call a row", .declines = declines}, run);

}  // namespace
}  // namespace cubscope::topk_cub_topk

#endif
