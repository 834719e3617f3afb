#include "reports/setup.hpp"

#include <fmt/format.h>

namespace cubscope {
namespace {

std::string if_known(int amount, const char* unit) {
  return amount > 0 ? fmt::format("{}{}", amount, unit) : "";
}

}  // namespace

std::string gpu_name(const Context& context) { return context.gpu ? context.gpu->name : "no GPU"; }

std::vector<SetupFact> setup_facts(const Context& context) {
  const GpuInfo gpu = context.gpu.value_or(GpuInfo{});
  const BuildInfo& build = context.build;
  const char* ecc = gpu.ecc ? "on" : "off";
  return {
      {"GPU", gpu_name(context), true},
      {"card", gpu.uuid.value_or("")},
      {"multiprocessors", if_known(gpu.multiprocessors, "")},
      {"SM clock", if_known(gpu.sm_clock_mhz, " MHz")},
      {"memory clock", if_known(gpu.memory_clock_mhz, " MHz")},
      {"ECC", context.gpu ? ecc : ""},
      {"driver", gpu.driver.value_or("")},
      {"CUB", build.cub, true},
      {"toolkit", build.toolkit, true},
      {"compiler", build.compiler},
      {"architectures", build.architectures},
      {"build type", build.build_type, true},
      {"commit", build.commit, true},
      {"cache", context.cache, true},
      {"launch", context.launch.value_or(""), true},
      {"seed", context.origin == Origin::cubscope ? fmt::to_string(context.seed) : "", true},
      {"input", context.input.value_or(""), true},
      {"host", context.host.host_name},
      {"CPUs", if_known(context.host.num_cpus, "")},
      {"harness", std::string(name_of(context.origin)), true},
  };
}

std::vector<Difference> differences(const Context& base, const Context& latest) {
  const std::vector<SetupFact> before = setup_facts(base);
  const std::vector<SetupFact> after = setup_facts(latest);
  std::vector<Difference> found;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].value != after[i].value && !before[i].value.empty() && !after[i].value.empty()) {
      found.push_back({before[i].what, before[i].value, after[i].value, before[i].divides_runs});
    }
  }
  return found;
}

}  // namespace cubscope
