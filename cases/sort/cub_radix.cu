#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cases/sort/problem.hpp"
#include "cases/sort/radix_call.cuh"

namespace cubscope::sort_cub_radix {
namespace {

template <class Sort>
void measure(Sort sort, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if constexpr (Sort::pairs) {
      return radix_sort<Sort>(scratch, bytes, sort.keys_in, sort.keys_out, sort.values_in,
                              sort.values_out, sort.n, sort.begin_bit, sort.end_bit,
                              trial.stream());
    } else {
      return radix_sort<Sort>(scratch, bytes, sort.keys_in, sort.keys_out, sort.n, sort.begin_bit,
                              sort.end_bit, trial.stream());
    }
  });
}

void run(SortProblem& problem, Trial& trial) {
  problem.visit<SortProblem::AllKeys>([&](auto sort) { measure(sort, trial); });
}

const RegisterVariant<SortProblem> variant({.name = "cub_radix", .api = "cub::DeviceRadixSort"},
                                           run);

}  // namespace
}  // namespace cubscope::sort_cub_radix
