#include <algorithm>

#include "cases/select/problem.hpp"

namespace cubscope::select_host_std {
namespace {

template <class T>
void measure(const FilterProblem& problem, Trial& trial) {
  const auto input = items_of<T>(problem.input);
  const auto is_taken = [&, below = Below<T>(problem.limit)](const T& item) {
    return problem.by_flags ? problem.labels.as<std::uint8_t>()[&item - input.data()] != 0
                            : below(item);
  };
  T* output = problem.output.as<T>();
  trial.measure([&] {
    *problem.count.as<std::int64_t>() = std::ranges::copy_if(input, output, is_taken).out - output;
  });
}

void run(FilterProblem& problem, Trial& trial) {
  SelectTypes::visit(problem.input.type,
                     [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<FilterProblem> variant(small_host_variant("std::ranges::copy_if"), run);

}  // namespace
}  // namespace cubscope::select_host_std
