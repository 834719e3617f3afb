#pragma once

#include <string>
#include <vector>

#include "reports/model/results.hpp"

namespace cubscope {

/// Adds another process's entry for the same configuration. A failure in any round stands, and a
/// time outweighs a skip.
void add_rounds(Entry& pooled, Entry more);

/// Derives the time, its interval and the rates from `rounds`, which is not empty.
void summarise_rounds(Measurement& measured);

/// Leaves out those that are there already.
void add_findings(std::vector<ReportedFinding>& findings, const std::vector<ReportedFinding>& more);

/// Results, and what to call them: usually the name of their file.
struct NamedResults {
  std::string name;
  Results results;
};

/// Throws `UsageError` if a run is there twice, which would narrow its intervals for nothing.
void refuse_repeats(const std::vector<NamedResults>& parts);

/// Makes one run of shards, of repeats of a run, and of checks and diagnoses beside them. Throws
/// `UsageError` if their times do not belong together. `parts` is not empty.
Results merge(std::vector<NamedResults> parts);

/// Merges those parts that belong together and share no configuration. The rest stay apart.
std::vector<NamedResults> join_shards(std::vector<NamedResults> parts);

}  // namespace cubscope
