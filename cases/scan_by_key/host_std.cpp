#include "cases/scan_by_key/problem.hpp"

namespace cubscope::scan_by_key_host_std {
namespace {

template <class T>
void measure(const ScanByKeyProblem& problem, Trial& trial) {
  const auto keys = items_of<std::uint32_t>(problem.keys);
  trial.measure([&] {
    HostAccumulator<T> sum{};
    for (std::size_t i = 0; i < keys.size(); ++i) {
      sum = (i != 0 && keys[i] == keys[i - 1] ? sum : 0) + problem.values.as<T>()[i];
      problem.sums.as<T>()[i] = static_cast<T>(sum);
    }
  });
}

void run(ScanByKeyProblem& problem, Trial& trial) {
  allow_for_one_thread(problem.summation, problem.values.type);
  SegmentSumTypes::visit(problem.values.type,
                         [&](auto zero) { measure<decltype(zero)>(problem, trial); });
}

const RegisterVariant<ScanByKeyProblem> variant(small_host_variant("a loop"), run);

}  // namespace
}  // namespace cubscope::scan_by_key_host_std
