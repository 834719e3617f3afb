#include <cub/device/device_select.cuh>

#include "cases/select_unique/problem.hpp"

namespace cubscope::select_unique_cub {
namespace {

template <class T>
void measure(const UniqueProblem& problem, Trial& trial) {
  const T* keys_in = problem.keys_in.as<T>();
  T* keys_out = problem.keys_out.as<T>();
  int* count = problem.count.as<int>();
  const auto n = static_cast<int>(problem.keys_in.size);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    if (!problem.values_in.present()) {
      return cub::DeviceSelect::Unique(scratch, bytes, keys_in, keys_out, count, n, trial.stream());
    }
    return cub::DeviceSelect::UniqueByKey(
        scratch, bytes, keys_in, problem.values_in.as<const std::uint32_t>(), keys_out,
        problem.values_out.as<std::uint32_t>(), count, n, trial.stream());
  });
}

void run(UniqueProblem& problem, Trial& trial) {
  SelectTypes::visit(problem.keys_in.type,
                     [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<UniqueProblem> variant({.name = "cub",
                                              .api = "cub::DeviceSelect::Unique, UniqueByKey"},
                                             run);

}  // namespace
}  // namespace cubscope::select_unique_cub
