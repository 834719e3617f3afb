#include "cases/select_unique/problem.hpp"

namespace cubscope::select_unique_host_std {
namespace {

template <class T>
void measure(const UniqueProblem& problem, Trial& trial) {
  const auto keys = items_of<T>(problem.keys_in);
  const auto values = items_of<std::uint32_t>(problem.values_in);
  trial.measure([&] {
    int count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        if (!values.empty()) {
          problem.values_out.as<std::uint32_t>()[count] = values[i];
        }
        problem.keys_out.as<T>()[count++] = keys[i];
      }
    }
    *problem.count.as<int>() = count;
  });
}

void run(UniqueProblem& problem, Trial& trial) {
  SelectTypes::visit(problem.keys_in.type,
                     [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<UniqueProblem> variant(small_host_variant("a loop"), run);

}  // namespace
}  // namespace cubscope::select_unique_host_std
