#include <algorithm>

#include "cases/run_length/problem.hpp"

namespace cubscope::run_length_host_std {
namespace {

void run(RunLengthProblem& problem, Trial& trial) {
  const auto keys = items_of<std::uint32_t>(problem.keys_in);
  trial.measure([&] {
    int runs = 0;
    for (auto begin = keys.begin(); begin != keys.end(); ++runs) {
      const auto end = std::find_if(begin, keys.end(), [&](auto key) { return key != *begin; });
      problem.keys_out.as<std::uint32_t>()[runs] = *begin;
      problem.lengths.as<int>()[runs] = static_cast<int>(end - begin);
      begin = end;
    }
    *problem.count.as<int>() = runs;
  });
}

const RegisterVariant<RunLengthProblem> variant(small_host_variant("std::find_if"), run);

}  // namespace
}  // namespace cubscope::run_length_host_std
