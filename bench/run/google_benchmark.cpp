#include "bench/run/google_benchmark.hpp"

#include <benchmark/benchmark.h>

#include <cstdint>
#include <exception>
#include <optional>
#include <stdexcept>
#include <vector>

// All use of the Google Benchmark library: it reports a round's rates, and describes the host.

namespace cubscope {
namespace {

class RatesReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    const Run& run = runs.front();
    rates = Rates{run.GetAdjustedRealTime(), run.counters.at("items_per_second"),
                  run.counters.at("bytes_per_second")};
  }

  std::optional<Rates> rates;
};

/// The library takes its defaults from BENCHMARK_* variables, which are meant for other programs.
void override_environment() {
  std::vector<std::string> flags{"cubscope", "--benchmark_out=", "--benchmark_list_tests=false",
                                 "--benchmark_min_warmup_time=0", "--benchmark_repetitions=1"};
  std::vector<char*> arguments;
  arguments.reserve(flags.size());
  for (std::string& flag : flags) {
    arguments.push_back(flag.data());
  }
  // The library keeps a pointer to the program's name.
  static std::string program = flags.front();
  arguments.front() = program.data();
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
}

}  // namespace

// The library averages its iterations and decides their number itself. We want a median and our
// own stopping rule, so a whole round is one iteration.
Rates run_in_google_benchmark(const std::string& name, const Work& work,
                              const std::function<double()>& round) {
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        state.SetIterationTime(round() * 1e-6);
      } catch (...) {
        // The library is not exception-safe, and its own error paths differ between versions.
        failure = std::current_exception();
      }
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(work.items));
    state.SetBytesProcessed(static_cast<std::int64_t>(work.bytes));
  };
  override_environment();
  // NOLINTNEXTLINE(readability-redundant-string-cstr): version 1.7 takes no std::string.
  auto* registered = benchmark::RegisterBenchmark(name.c_str(), body);
  registered->UseManualTime()->Iterations(1)->Unit(benchmark::kMicrosecond);
  RatesReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();

  if (failure) {
    std::rethrow_exception(failure);
  }
  if (!reporter.rates) {
    throw std::runtime_error("Google Benchmark reported no run");
  }
  return *reporter.rates;
}

HostInfo host_info() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  HostInfo host{
      .host_name = benchmark::SystemInfo::Get().name,
      .num_cpus = cpu.num_cpus,
      .mhz_per_cpu = static_cast<int>(cpu.cycles_per_second / 1e6),
      .cpu_scaling_enabled = cpu.scaling == benchmark::CPUInfo::ENABLED,
      .load_avg = cpu.load_avg,
  };
  for (const auto& cache : cpu.caches) {
    host.caches.push_back({cache.type, cache.level, cache.size, cache.num_sharing});
  }
  return host;
}

}  // namespace cubscope
