#include "cases/reduce_by_key/problem.hpp"

namespace cubscope::reduce_by_key_host_std {
namespace {

template <class T>
void measure(const ReduceByKeyProblem& problem, Trial& trial) {
  const auto keys = items_of<std::uint32_t>(problem.keys_in);
  trial.measure([&] {
    int runs = 0;
    HostAccumulator<T> sum{};
    for (std::size_t i = 0; i < keys.size(); ++i) {
      sum += problem.values.as<T>()[i];
      if (i + 1 == keys.size() || keys[i + 1] != keys[i]) {
        problem.keys_out.as<std::uint32_t>()[runs] = keys[i];
        problem.sums.as<T>()[runs++] = static_cast<T>(sum);
        sum = 0;
      }
    }
    *problem.count.as<int>() = runs;
  });
}

void run(ReduceByKeyProblem& problem, Trial& trial) {
  allow_for_one_thread(problem.summation, problem.values.type);
  SegmentSumTypes::visit(problem.values.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ReduceByKeyProblem> variant(small_host_variant("a loop"), run);

}  // namespace
}  // namespace cubscope::reduce_by_key_host_std
