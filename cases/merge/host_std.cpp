#include <algorithm>
#include <ranges>

#include "cases/merge/problem.hpp"

namespace cubscope::merge_host_std {
namespace {

template <class T>
void measure(const MergeProblem& problem, Trial& trial) {
  const auto keys = items_of<T>(problem.keys_in);
  const auto positions = items_of<std::uint32_t>(problem.values_in);
  const auto merged = items_of<std::uint32_t>(problem.values_out);
  const std::size_t split = problem.split;
  const auto key_at = [&](std::uint32_t position) { return keys[position]; };
  trial.measure([&] {
    if (positions.empty()) {
      std::ranges::merge(keys.first(split), keys.subspan(split), problem.keys_out.as<T>());
    } else {
      std::ranges::merge(positions.first(split), positions.subspan(split), merged.begin(), {},
                         key_at, key_at);
      std::ranges::transform(merged, problem.keys_out.as<T>(), key_at);
    }
  });
}

void run(MergeProblem& problem, Trial& trial) {
  MergeProblem::Keys::visit(problem.keys_in.type,
                            [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<MergeProblem> variant(small_host_variant("std::ranges::merge"), run);

}  // namespace
}  // namespace cubscope::merge_host_std
