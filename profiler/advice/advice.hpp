#pragma once

#include <optional>
#include <vector>

#include "profiler/advice/alternatives.hpp"
#include "profiler/advice/site_workload.hpp"

// Which alternatives to a site's call are measured, and which of them become advice.

namespace cubscope {

/// Well past what one process makes of two runs of the same code.
constexpr double least_gain = 0.05;

/// Whether a site is worth the time that measuring takes.
bool matters(const Site& site, double program_gpu_us);

/// Comes before any other advice, since it changes no result whatever the data.
void advise_kept_scratch(ObservedSite& observed);

class SiteTrial {
 public:
  /// `observed` outlives this.
  SiteTrial(ObservedSite& observed, SiteWorkload workload);

  [[nodiscard]] const ObservedSite* observed() const { return observed_; }

  /// Each may be replaced by its compiled variant, before `settle`.
  [[nodiscard]] std::vector<Configuration*> configurations();
  /// Takes stand-ins if the site's own call is neither built in nor compiled, as `why` explains.
  /// Built-in variants are compared with compiled ones only if the compiler `has_builds_cub`.
  void settle(const std::string& why, bool has_builds_cub);

  /// The site's own call comes first. Empty if it has no such sample.
  [[nodiscard]] Plan plan(std::size_t sample) const;

  /// Gives the site its advice, or a note on why it has none. `entries` may lack any of the plan's.
  void conclude(const std::vector<Entry>& entries, int rounds);

 private:
  struct Candidate {
    Alternative alternative;
    Plan configurations;        ///< One for each sample.
    std::vector<double> times;  ///< The same, with its copies; for those whose own call has a time.
    double saved_us = 0;        ///< In all rounds.
  };

  using Measurements = std::vector<const Measurement*>;

  void choose_candidates();
  /// Empty unless it can run on every sample.
  [[nodiscard]] Plan benchmarks_of(const Alternative& alternative) const;
  [[nodiscard]] std::string why_none_is_tried() const;
  [[nodiscard]] double time_covered(const Measurements& before) const;
  /// Whether it is faster on the whole. `after` has a time wherever `before` has.
  bool weigh(Candidate& one, const Measurements& before, const Measurements& after) const;
  void advise_faster(const std::vector<const Candidate*>& faster, const Measurements& before,
                     int rounds);
  void note_losses(const Candidate& one, const Measurements& before);
  void note_samples(const Measurements& before, int rounds);
  void note_less_memory(const std::vector<Entry>& entries, const Measurement& before);

  ObservedSite* observed_;
  SiteWorkload workload_;
  bool is_settled_ = false;  ///< Nothing more will be compiled.
  Plan baselines_;
  std::vector<Candidate> candidates_;
  std::set<std::string> unknowns_;
  Plan double_buffer_;  ///< The same kernels, in less memory; on the first sample, if at all.
};

}  // namespace cubscope
