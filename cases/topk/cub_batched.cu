#include <cub/version.cuh>

// CUB has DeviceBatchedTopK from CCCL 3.5 on.
#if CUB_VERSION >= 300500

#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>

#include "cases/topk/problem.hpp"

namespace cubscope::topk_cub_batched {
namespace {

using Index = TopKProblem::Index;

/// One block takes a row, which must fit in its shared memory.
constexpr int longest_row = 8192;

template <class T>
auto rows_of(T* items, std::size_t length) {
  return cuda::make_strided_iterator(cuda::make_counting_iterator(items),
                                     static_cast<std::ptrdiff_t>(length));
}

/// CUB chooses its tile from `most`, so the peer gets the tightest bound that has one.
template <int most>
void measure(const TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  if constexpr (most > 256) {
    constexpr int next = most == 1024 ? 256 : most / 2;
    if (shape.n <= next) {
      return measure<next>(problem, trial);
    }
  }
  const cuda::std::execution::env environment{
      cuda::stream_ref(trial.stream()),
      cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                               cuda::execution::tie_break::unspecified,
                               cuda::execution::output_ordering::unsorted)};
  const auto bounded = [](std::size_t count) {
    return cuda::args::immediate{static_cast<std::int64_t>(count), cuda::args::bounds<1, most>()};
  };
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceBatchedTopK::MaxPairs(
        scratch, bytes, rows_of(problem.input.as<const float>(), shape.n),
        rows_of(problem.values.as<float>(), shape.k),
        cuda::make_constant_iterator(cuda::make_counting_iterator<Index>(0)),
        rows_of(problem.indices.as<Index>(), shape.k), bounded(shape.n), bounded(shape.k),
        static_cast<std::int64_t>(shape.rows), environment);
  });
}

void run(TopKProblem& problem, Trial& trial) {
  TypeList<float>::visit(problem.input.type, [&](float) { measure<longest_row>(problem, trial); });
}

Objection declines(const Params& params) {
  return params.count("k") == 0
             ? Objection("takes no k of 0")
             : limit_items(params.number("n"), longest_row, "in a row, as a block takes each");
}

const RegisterVariant<TopKProblem> variant(
    {.name = "cub_batched", .api = "cub::DeviceBatchedTopK", .declines = declines}, run);

}  // namespace
}  // namespace cubscope::topk_cub_batched

#endif
