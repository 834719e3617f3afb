#pragma once

#include <optional>
#include <vector>

#include "profiler/advice/alternatives.hpp"
#include "profiler/advice/site_workload.hpp"

// Which alternatives to a site's call are measured, and which of them become advice.

namespace cubscope {

/// Whether a site is worth the time that measuring takes.
bool matters(const Site& site, double program_gpu_us);

/// Comes before any other advice, since it changes no result whatever the data.
void advise_kept_scratch(ObservedSite& observed);

class SiteTrial {
 public:
  /// `observed` outlives this.
  SiteTrial(ObservedSite& observed, SiteWorkload workload);

  /// The site's own call comes first.
  [[nodiscard]] Plan plan() const;

  /// Gives the site its advice, or a note on why it has none. `entries` may lack any of the plan's.
  void conclude(const std::vector<Entry>& entries, int rounds);

 private:
  struct Candidate {
    Alternative alternative;
    Configuration configuration;
    double time = 0;  ///< With its copies.
  };

  [[nodiscard]] std::optional<Configuration> stand_in_for(const Alternative& alternative) const;
  [[nodiscard]] std::string why_none_is_tried() const;
  void advise_faster(const std::vector<const Candidate*>& faster, double before_us, int rounds);
  void note_less_memory(const std::vector<Entry>& entries, const Measurement& before);

  ObservedSite* observed_;
  SiteWorkload workload_;
  Configuration baseline_;
  std::vector<Candidate> candidates_;
  std::set<std::string> unknowns_;
  std::optional<Configuration> double_buffer_;  ///< The same kernels, in less memory.
};

}  // namespace cubscope
