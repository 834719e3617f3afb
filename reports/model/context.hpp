#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/text.hpp"

// Where and how a run took place. docs/results.md describes each field.

namespace cubscope {

/// Measured ceilings, in bytes per second. A copy counts what it reads and what it writes.
struct Bandwidth {
  double read = 0;
  double copy = 0;
};

struct GpuInfo {
  std::string name;
  int index = 0;
  std::string compute_capability;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t l2_bytes = 0;
  int sm_clock_mhz = 0;
  int memory_clock_mhz = 0;
  bool ecc = false;
  std::optional<std::string> driver;  ///< Known only through NVML.
  std::string driver_cuda;            ///< The newest CUDA version that the driver supports.
  std::optional<std::string> uuid;
  /// What the benchmarks ran, as nvcc names it: machine code, "sm_90", or PTX, "compute_75".
  std::optional<std::string> code;

  /// 90 for sm_90.
  [[nodiscard]] int architecture() const {
    std::string digits = compute_capability;
    std::erase(digits, '.');
    int number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  }

  [[nodiscard]] bool ran_ptx() const { return code && code->starts_with("compute_"); }
};

struct BuildInfo {
  std::string version;
  std::string commit;
  std::string toolkit;
  std::string cub;
  std::string compiler;
  std::string architectures;
  std::string build_type;
};

struct CpuCache {
  std::string type;
  int level = 0;
  int size = 0;
  int num_sharing = 0;
};

/// Google Benchmark's description of the machine, under its names.
struct HostInfo {
  std::string host_name;
  int num_cpus = 0;
  int mhz_per_cpu = 0;
  bool cpu_scaling_enabled = false;
  std::vector<CpuCache> caches;
  std::vector<double> load_avg;
};

/// Counts from 1.
struct Shard {
  int index = 1;
  int count = 1;

  bool operator==(const Shard&) const = default;
};

/// The harness that wrote a file.
enum class Origin : std::uint8_t { cubscope, google_benchmark, nvbench };

template <>
struct EnumNames<Origin> {
  static constexpr std::array values{"cubscope", "Google Benchmark", "NVBench"};
};

struct Context {
  std::string date;
  std::string executable;
  std::vector<std::string> arguments;
  HostInfo host;
  BuildInfo build;
  std::string suite;
  std::uint64_t seed = 0;
  std::string cache;
  int gpu_count = 0;
  std::optional<GpuInfo> gpu;
  std::optional<std::string> no_gpu_reason;
  std::optional<Bandwidth> gpu_bandwidth;
  std::optional<Bandwidth> host_bandwidth;
  bool complete = false;  ///< False until every planned configuration has all its rounds.
  std::optional<std::string> launch;
  std::optional<int> rounds;
  std::optional<Shard> shard;
  Origin origin = Origin::cubscope;  ///< Not written: only our own results are.
  std::optional<std::string> input;  ///< Identifies the keys of `--input`.
  std::optional<bool> is_reference;  ///< True for results that come with cubscope.

  /// Complete, and not merely one shard of several.
  [[nodiscard]] bool is_whole() const { return complete && (!shard || shard->count == 1); }
};

}  // namespace cubscope
