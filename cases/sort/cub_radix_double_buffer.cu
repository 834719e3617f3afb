#include "cases/sort/problem.hpp"
#include "cases/sort/radix_call.cuh"

namespace cubscope::sort_cub_radix_double_buffer {
namespace {

template <class Sort>
void measure(Sort sort, SortProblem& problem, Trial& trial) {
  problem.start_from_outputs(trial);
  const Array other_keys = trial.workspace().spare("keys_alternate", problem.keys_in);
  const Array other_values = trial.workspace().spare("values_alternate", problem.values_in);

  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    cub::DoubleBuffer keys(sort.keys_out, other_keys.as<typename Sort::Key>());
    cudaError_t status = cudaSuccess;
    if constexpr (Sort::pairs) {
      cub::DoubleBuffer values(sort.values_out, other_values.as<typename Sort::Value>());
      status = radix_sort<Sort>(scratch, bytes, keys, values, sort.n, sort.begin_bit, sort.end_bit,
                                trial.stream());
      problem.values_out.data = values.Current();
    } else {
      status = radix_sort<Sort>(scratch, bytes, keys, sort.n, sort.begin_bit, sort.end_bit,
                                trial.stream());
    }
    problem.keys_out.data = keys.Current();
    return status;
  });
}

void run(SortProblem& problem, Trial& trial) {
  problem.visit([&](auto sort) { measure(sort, problem, trial); });
}

const RegisterVariant<SortProblem> variant({.name = "cub_radix_double_buffer",
                                            .api = "cub::DeviceRadixSort with DoubleBuffer"},
                                           run);

}  // namespace
}  // namespace cubscope::sort_cub_radix_double_buffer
