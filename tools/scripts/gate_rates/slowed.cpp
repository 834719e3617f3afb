// cubscope with a regression of known size. Each line of the file that CUBSCOPE_DELAYS names is a
// configuration and the nanoseconds by which a kernel lengthens each of its launches.

#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <utility>

#include "bench/plan/registry.hpp"
#include "reports/model/results.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/scripts/gate_rates/delay.hpp"

namespace cubscope {
namespace {

class SlowedTrial final : public Trial {
 public:
  SlowedTrial(Trial& trial, std::uint32_t nanoseconds)
      : Trial(trial.workspace()), trial_(trial), nanoseconds_(nanoseconds) {}

 private:
  void validate_and_time(const Action& launch, const LaunchTraits& traits,
                         std::source_location site) override {
    const Action slowed = [&] {
      launch();
      queue_delay(stream(), nanoseconds_);
    };
    trial_.measure(slowed, traits, site);
  }

  Trial& trial_;
  std::uint32_t nanoseconds_;
};

const std::map<std::string, std::uint32_t>& delays() {
  static const auto by_name = [] {
    std::map<std::string, std::uint32_t> read;
    const char* path = std::getenv("CUBSCOPE_DELAYS");
    std::ifstream file(path == nullptr ? "" : path);
    for (std::string name; file >> name;) {
      file >> read[name];
    }
    return read;
  }();
  return by_name;
}

/// A worker sets up one workload and then runs one variant on it.
std::string workload;

void add_slowed(Registry& registry, const Family& family) {
  registry.add_family(family.name, family,
                      [make = family.make_problem](const Params& params, Workspace& workspace) {
                        workload = workload_name(params.values);
                        return make(params, workspace);
                      });
  for (auto [name, variant] : family.variants) {
    variant.run = [run = variant.run, prefix = concat(family.name, '/', name, '/')](
                      Problem& problem, Trial& trial) {
      const auto delay = delays().find(prefix + workload);
      if (delay == delays().end()) {
        return run(problem, trial);
      }
      SlowedTrial slowed(trial, delay->second);
      run(problem, slowed);
    };
    registry.add_variant(family.name, std::move(variant));
  }
}

}  // namespace
}  // namespace cubscope

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using cubscope::Registry;
  const Registry original = std::exchange(Registry::global(), {});
  for (const auto& [name, family] : original.families()) {
    cubscope::add_slowed(Registry::global(), family);
  }
  return cubscope::run_command_line(argc, argv);
}
