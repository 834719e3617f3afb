#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// The kernels of one call, from `run --kernels`. docs/results.md describes each field.

namespace cubscope {

struct Occupancy {
  int blocks = 0;    ///< That fit on a multiprocessor.
  double share = 0;  ///< Of the threads that one can hold.
  std::vector<std::string> limited_by;

  /// "38% (2 blocks, by registers)"
  [[nodiscard]] std::string describe() const;
};

/// All the launches of one kernel with one size of block.
struct KernelRecord {
  std::string name;
  std::uint64_t launches = 0;
  double gpu_us = 0;
  std::uint64_t grid = 0;  ///< The blocks of its largest launch.
  int threads = 0;
  int registers = 0;
  std::uint64_t shared_bytes = 0;
  std::uint64_t local_bytes = 0;
  std::optional<Occupancy> occupancy;  ///< Unless the toolkit does not know the architecture.

  struct Fact {
    const char* what;
    std::string value;
  };

  /// All but its name and time, in words.
  [[nodiscard]] std::vector<Fact> facts() const;
};

}  // namespace cubscope
