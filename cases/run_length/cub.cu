#include <cub/device/device_run_length_encode.cuh>

#include "cases/run_length/problem.hpp"

namespace cubscope::run_length_cub {
namespace {

void run(RunLengthProblem& problem, Trial& trial) {
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(
        scratch, bytes, problem.keys_in.as<const std::uint32_t>(),
        problem.keys_out.as<std::uint32_t>(), problem.lengths.as<int>(), problem.count.as<int>(),
        static_cast<int>(problem.keys_in.size), trial.stream());
  });
}

const RegisterVariant<RunLengthProblem> variant({.name = "cub",
                                                 .api = "cub::DeviceRunLengthEncode::Encode"},
                                                run);

}  // namespace
}  // namespace cubscope::run_length_cub
