#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <source_location>

#include "bench/data/workspace.hpp"
#include "gpu/cuda_error.hpp"

namespace cubscope {

using Action = std::function<void()>;

struct LaunchTraits {
  /// The launch synchronises or allocates, so the stream cannot be held while it is queued.
  bool blocks = false;
  /// For work repeated inside one kernel: the same launch with `repetitions` fewer. The time
  /// reported is (launch - baseline) / repetitions.
  Action baseline;
  int repetitions = 1;
};

/// A variant's view of the harness. The variant prepares, then calls one `measure` function once.
class Trial {
 public:
  explicit Trial(Workspace& workspace) : workspace_(workspace) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  [[nodiscard]] Workspace& workspace() const { return workspace_; }
  [[nodiscard]] cudaStream_t stream() const { return workspace_.executor().stream(); }

  /// Validates `launch`, times it, and validates it again. Each call of `launch` does the whole
  /// job, on `stream()`. Findings name the line of this call.
  void measure(const Action& launch, const LaunchTraits& traits = {},
               std::source_location site = std::source_location::current()) {
    validate_and_time(launch, traits, site);
  }

  /// For CUB's two-phase convention: `call(void* scratch, size_t& bytes)` returns a status.
  template <class Call>
  void measure_two_phase(Call call, std::source_location site = std::source_location::current()) {
    measure_two_phase(call, LaunchTraits{}, site);
  }

  template <class Call>
  void measure_two_phase(Call call, const LaunchTraits& traits,
                         std::source_location site = std::source_location::current()) {
    std::size_t bytes = 0;
    check_cuda(call(nullptr, bytes), "asking for the scratch size");
    void* scratch = workspace_.scratch<std::uint8_t>("temp_storage", bytes);
    measure([&] { check_cuda(call(scratch, bytes), "launching"); }, traits, site);
  }

 private:
  virtual void validate_and_time(const Action& launch, const LaunchTraits& traits,
                                 std::source_location site) = 0;

  Workspace& workspace_;
};

}  // namespace cubscope
