#include "reports/model/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <numeric>

// Lists the facts of a run's setup, tells how two runs differ in them, and puts runs in order.

namespace cubscope {
namespace {

std::string if_known(int amount, const char* unit) {
  return amount > 0 ? fmt::format("{}{}", amount, unit) : "";
}

/// The same keys may come under another name.
std::string keys_of(const Context& context) {
  const std::string input = context.input.value_or("generated");
  const std::size_t checksum = input.rfind("(checksum ");
  return checksum == std::string::npos ? input : "a file " + input.substr(checksum);
}

std::string code_of(const GpuInfo& gpu) {
  if (gpu.ran_ptx()) {
    return "compiled just in time from " + gpu.code.value_or("");
  }
  return gpu.code ? "compiled ahead of time" : "";
}

std::string card_of(const Context& context) {
  return context.gpu ? context.gpu->uuid.value_or("") : "";
}

/// From ISO 8601, with or without a zone.
std::optional<std::time_t> seconds_of(std::string date) {
  std::ranges::replace(date, ' ', 'T');
  std::tm parts{};
  const char* rest = strptime(date.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) {
    return std::nullopt;
  }
  strptime(rest + std::strspn(rest, ".0123456789"), "%z", &parts);
  const long zone = parts.tm_gmtoff;
  return timegm(&parts) - zone;
}

}  // namespace

std::string gpu_name(const Context& context) { return context.gpu ? context.gpu->name : "no GPU"; }

std::optional<std::string> jit_remark(const Context& context) {
  if (!context.gpu || !context.gpu->ran_ptx()) {
    return std::nullopt;
  }
  return fmt::format(
      "The code was {}, with that architecture's tunings. Build for compute capability {} to "
      "measure this GPU.",
      code_of(*context.gpu), context.gpu->compute_capability);
}

std::vector<SetupFact> setup_facts(const Context& context) {
  using enum Bearing;
  const GpuInfo gpu = context.gpu.value_or(GpuInfo{});
  const BuildInfo& build = context.build;
  const char* ecc = gpu.ecc ? "on" : "off";
  const bool is_ours = context.origin == Origin::cubscope;
  // A run of ours that leaves one of these out had the default.
  const auto of_run = [&](const std::string& value) {
    return is_ours && context.cache != "none" ? value : "";
  };
  return {
      {"GPU", gpu_name(context), bars_gate},
      {"SM count", if_known(gpu.multiprocessors, ""), bars_gate},
      {"SM clock", if_known(gpu.sm_clock_mhz, " MHz")},
      {"memory clock", if_known(gpu.memory_clock_mhz, " MHz")},
      {"ECC", context.gpu ? ecc : ""},
      {"driver", gpu.driver.value_or("")},
      {"CUB", build.cub, divides_runs},
      {"toolkit", build.toolkit, divides_runs},
      {"compiler", build.compiler},
      {"architectures", build.architectures},
      {"device code", code_of(gpu), bars_gate},
      {"build type", build.build_type.empty() ? of_run("none") : build.build_type, bars_gate},
      {"commit", build.commit, divides_runs},
      {"cache", context.cache, bars_gate},
      {"launch", of_run(context.launch.value_or("graph")), bars_gate},
      {"seed", is_ours ? fmt::to_string(context.seed) : "", divides_runs},
      {"input", of_run(keys_of(context)), bars_gate},
      {"input file", context.input.value_or("")},
      {"CPUs", if_known(context.host.num_cpus, "")},
      {"harness", std::string(name_of(context.origin)), bars_gate},
  };
}

std::string Difference::describe() const {
  return fmt::format("the {} differs ({} and {})", what, base, latest);
}

std::vector<Difference> differences(const Context& base, const Context& latest) {
  const auto differ = [](const std::string& one, const std::string& other) {
    return one != other && !one.empty() && !other.empty();
  };
  const std::vector<SetupFact> before = setup_facts(base);
  const std::vector<SetupFact> after = setup_facts(latest);
  std::vector<Difference> found;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (differ(before[i].value, after[i].value)) {
      found.push_back({before[i].what, before[i].value, after[i].value, before[i].bearing});
    }
  }
  if (differ(card_of(base), card_of(latest))) {
    found.push_back({"card", "one", "another"});
  }
  if (differ(base.host.host_name, latest.host.host_name)) {
    found.push_back({"host", "one", "another"});
  }
  return found;
}

RunOrder order_of_runs(const std::vector<Context>& runs) {
  std::vector<std::optional<std::time_t>> dates(runs.size());
  std::ranges::transform(runs, dates.begin(),
                         [](const Context& run) { return seconds_of(run.date); });
  RunOrder order{std::vector<std::size_t>(runs.size()),
                 std::ranges::count(dates, std::optional<std::time_t>()) == 0};
  std::iota(order.oldest_first.begin(), order.oldest_first.end(), 0);
  if (order.by_date) {
    std::ranges::stable_sort(order.oldest_first, {}, [&](std::size_t run) { return dates[run]; });
  }
  return order;
}

}  // namespace cubscope
