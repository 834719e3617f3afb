#pragma once

#include <optional>
#include <vector>

#include "tools/profile/site_workload.hpp"

// Which alternatives to a site's call are measured, and which of them become advice.

namespace cubscope {

/// Whether a site is worth the time that measuring takes.
bool matters(const Site& site, double program_gpu_us);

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
    Configuration configuration;
    bool has_tight_bits = false;
    bool has_narrower_key = false;
    bool has_other_count = false;
    const Measurement* measured = nullptr;
  };

  void consider(Candidate candidate);
  void add_candidates_of(const Variant& variant);
  [[nodiscard]] bool is_within(const Candidate& part, const Candidate& whole) const;
  [[nodiscard]] std::string describe_change(const Candidate& candidate) const;
  [[nodiscard]] std::string code_for(const Candidate& candidate) const;
  void advise_faster(const Measurement& before, int rounds);
  void advise_kept_scratch(const Measurement& direct);
  void note_less_memory(const Measurement& before);

  ObservedSite* observed_;
  SiteWorkload workload_;
  Configuration baseline_;
  std::vector<Candidate> candidates_;
};

}  // namespace cubscope
