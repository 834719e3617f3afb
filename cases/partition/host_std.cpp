#include <algorithm>

#include "cases/partition/problem.hpp"

namespace cubscope::partition_host_std {
namespace {

template <class T>
void measure(const PartitionProblem& problem, Trial& trial) {
  const auto input = items_of<T>(problem.input);
  const auto is_taken = [&, below = Below<T>(problem.first_limit)](const T& item) {
    return problem.by_flags ? problem.labels.as<std::uint8_t>()[&item - input.data()] != 0
                            : below(item);
  };
  const Below<T> is_second(problem.second_limit);
  T* first = problem.first.as<T>();
  const auto rest = items_of<T>(problem.rest);
  int* counts = problem.counts.as<int>();
  trial.measure([&] {
    if (!problem.three_ways) {
      const T* end = std::ranges::partition_copy(input, first, rest.rbegin(), is_taken).out1;
      counts[0] = static_cast<int>(end - first);
      return;
    }
    counts[0] = counts[1] = 0;
    auto next = rest.begin();
    for (const T& item : input) {
      if (is_taken(item)) {
        first[counts[0]++] = item;
      } else {
        (is_second(item) ? problem.second.as<T>()[counts[1]++] : *next++) = item;
      }
    }
  });
}

void run(PartitionProblem& problem, Trial& trial) {
  PartitionProblem::Items::visit(problem.input.type,
                                 [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<PartitionProblem> variant(small_host_variant("std::ranges::partition_copy"),
                                                run);

}  // namespace
}  // namespace cubscope::partition_host_std
