#include <cub/device/device_scan.cuh>

#include "cases/scan/problem.hpp"

namespace cubscope::scan_cub {
namespace {

template <class T>
void measure(const ScanProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, problem.input.as<const T>(),
                                         problem.output.as<T>(),
                                         static_cast<int>(problem.input.size), trial.stream());
  });
}

void run(ScanProblem& problem, Trial& trial) {
  SumTypes::visit(problem.input.type, [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ScanProblem> variant({.name = "cub", .api = "cub::DeviceScan::ExclusiveSum"},
                                           run);

}  // namespace
}  // namespace cubscope::scan_cub
