#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <vector>

#include "gpu/array.hpp"
#include "gpu/cuda_handles.hpp"
#include "profiler/runtime/table.hpp"

// Gathers the `KeyFacts` of every call of a sort, with a kernel in the call's stream. The host
// never waits for it.

namespace cubscope {

/// Is in the name of that kernel, whose time is not the program's.
constexpr const char* survey_kernel_name = "cubscope_survey_keys";

/// Those of the current context. Throws `CudaError`.
class KeySurveys {
 public:
  static constexpr std::size_t max_records = 512;

  /// A byte for each bit, since a GPU has no atomics on the host's memory everywhere.
  struct Report {
    std::array<std::uint8_t, 64 * KeyFacts::words> bits;
    std::uint64_t calls;
  };

  /// Loads the kernels, which waits for the work that is queued.
  KeySurveys();

  /// Does nothing past `max_records`.
  void launch(StackRecord& record, Array keys, cudaStream_t stream);

  /// Enters those that have ended in their records. Makes no CUDA call.
  void collect();

 private:
  struct Surveyed {
    StackRecord* record;
    std::uint64_t calls = 0;
  };

  Pinned<std::array<Report, max_records>> reports_;
  std::vector<Surveyed> surveyed_;
  unsigned blocks_ = 0;
};

}  // namespace cubscope
