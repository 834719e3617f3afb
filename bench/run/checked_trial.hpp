#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bench/plan/plan.hpp"
#include "bench/problem.hpp"
#include "bench/run/options.hpp"
#include "bench/timing/gpu.hpp"
#include "bench/trial.hpp"
#include "reports/model/results.hpp"

namespace cubscope {

/// The harness's side of a trial. It validates the first launch and the last timed one, whose
/// outputs start from different poisons, so that neither luck nor stale data can pass both.
class CheckedTrial final : public Trial {
 public:
  /// `gpu` is null for a host variant.
  CheckedTrial(const Configuration& configuration, const RunOptions& options, const Gpu* gpu,
               Workspace& workspace, const Problem& problem)
      : Trial(workspace),
        configuration_(configuration),
        options_(options),
        gpu_(gpu),
        problem_(problem) {}

  [[nodiscard]] bool was_measured() const { return was_measured_; }
  /// Those of the latest validation, even if it was cut short.
  [[nodiscard]] Findings findings() const;
  /// Set only if both validations passed.
  [[nodiscard]] const std::optional<Measurement>& measurement() const { return measurement_; }

 private:
  void validate_and_time(const Action& launch, const LaunchTraits& traits,
                         std::source_location site) override;

  void restore_and_flush();
  /// Returns how long the launch took.
  Seconds launch_guarded(const Action& launch, std::uint8_t poison);
  [[nodiscard]] TimingMode gpu_mode(const LaunchTraits& traits) const;
  Measurement time(const Action& launch, const LaunchTraits& traits, bool needs_warm_up);
  Measurement trace(const Action& launch);
  /// Judges a launch that started from `poison`.
  void validate(const Action& launch, std::uint8_t poison);
  Findings find_unwritten(const Action& launch, std::uint8_t poison);
  /// Whether the latest launch, and some more, give the floating sums of the first.
  bool sums_repeat(const Action& launch, std::uint64_t first_checksum);

  const Configuration& configuration_;
  const RunOptions& options_;
  const Gpu* gpu_;
  const Problem& problem_;
  bool was_measured_ = false;
  std::source_location site_;
  std::size_t first_launch_bytes_ = 0;
  Verdict verdict_;
  std::optional<Measurement> measurement_;
};

}  // namespace cubscope
