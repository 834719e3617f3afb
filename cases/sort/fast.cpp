#include "cases/sort/problem.hpp"
#include "python/native/calls.h"

namespace cubscope::sort_fast {
namespace {

void run(SortProblem& problem, Trial& trial) {
  SortProblem::MoreKeys::require(problem.keys_in.type);
  const unsigned flags = (problem.ordering.descending ? cubscope_descending : 0U) |
                         (problem.values_in.present() ? cubscope_with_values : 0U);
  trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
    return cubscope_sort(scratch, &bytes, static_cast<int>(problem.keys_in.type), flags,
                         problem.keys_in.data, problem.keys_out.data,
                         problem.values_in.as<std::uint32_t>(),
                         problem.values_out.as<std::uint32_t>(),
                         static_cast<std::int64_t>(problem.keys_in.size), trial.stream());
  });
}

const RegisterVariant<SortProblem> variant(
    {.name = "fast", .api = "cubscope::DeviceSort", .declines = declines_bit_range}, run);

}  // namespace
}  // namespace cubscope::sort_fast
