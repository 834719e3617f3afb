#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "cases/scan_by_key/problem.hpp"

namespace cubscope::scan_by_key_cub {
namespace {

template <class T>
void measure(const ScanByKeyProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(
        scratch, bytes, problem.keys.as<const std::uint32_t>(), problem.values.as<const T>(),
        problem.sums.as<T>(), static_cast<int>(problem.values.size), cuda::std::equal_to<>{},
        trial.stream());
  });
}

void run(ScanByKeyProblem& problem, Trial& trial) {
  SegmentSumTypes::visit(problem.values.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ScanByKeyProblem> variant({.name = "cub",
                                                 .api = "cub::DeviceScan::InclusiveSumByKey"},
                                                run);

}  // namespace
}  // namespace cubscope::scan_by_key_cub
