#include <algorithm>
#include <numeric>

#include "cases/segmented_sort/problem.hpp"
#include "core/key_bits.hpp"

namespace cubscope::segmented_sort_host_std {
namespace {

template <class T>
void measure(const SegmentedSortProblem& problem, Trial& trial) {
  const auto keys = items_of<T>(problem.keys_in);
  const int* offsets = problem.offsets.as<int>();
  auto* order = trial.workspace().scratch<std::uint32_t>("order", keys.size());
  trial.measure([&] {
    std::iota(order, order + keys.size(), 0U);
    for (std::size_t s = 0; s < problem.segments.count; ++s) {
      std::sort(order + offsets[s], order + offsets[s + 1], [&](auto a, auto b) {
        return std::pair(ordered_bits(keys[a]), a) < std::pair(ordered_bits(keys[b]), b);
      });
    }
    std::transform(order, order + keys.size(), problem.keys_out.as<T>(),
                   [&](auto i) { return keys[i]; });
    // Each value is its position.
    std::copy_n(order, problem.values_out.size, problem.values_out.as<std::uint32_t>());
  });
}

void run(SegmentedSortProblem& problem, Trial& trial) {
  SegmentedSortProblem::AllKeys::visit(problem.keys_in.type,
                                       [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<SegmentedSortProblem> variant(small_host_variant("std::sort"), run);

}  // namespace
}  // namespace cubscope::segmented_sort_host_std
