#include <raft/core/resource/cuda_stream.hpp>
#include <raft/core/resource/device_memory_resource.hpp>
#include <raft/core/resources.hpp>
#include <raft/matrix/select_k.cuh>

#include "cases/topk/problem.hpp"

namespace cubscope {
namespace {

using Index = TopKProblem::Index;

template <class T>
auto matrix(Array array, std::size_t rows, std::size_t columns) {
  return raft::make_device_matrix_view<T, std::int64_t>(array.as<T>(), rows, columns);
}

void run(TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  raft::resources resources;
  raft::resource::set_cuda_stream(resources, trial.stream());
  // With a pool, only the first launch allocates.
  raft::resource::set_workspace_to_pool_resource(resources);
  TypeList<float>::visit(problem.input.type, [&](float) {
    trial.measure([&] {
      raft::matrix::select_k<float, Index>(
          resources, matrix<const float>(problem.input, shape.rows, shape.n), std::nullopt,
          matrix<float>(problem.values, shape.rows, shape.k),
          matrix<Index>(problem.indices, shape.rows, shape.k), /*select_min=*/false);
    });
  });
}

Objection declines(const Params& params) {
  if (params.distribution() == Distribution::special) {
    return "gives NaN no place in its order";
  }
  return params.count("k") == 0 ? Objection("takes no k of 0") : std::nullopt;
}

const RegisterVariant<TopKProblem> variant(
    {.name = "raft", .api = "raft::matrix::select_k", .declines = declines}, run);

}  // namespace
}  // namespace cubscope
