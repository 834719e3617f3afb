#pragma once

#include <vector>

#include "reports/model/merge.hpp"

// What is made for sharing quotes none of a user's data, and names no folder of theirs. The
// terminal and the result file have both.

namespace cubscope {

/// For a finding about a user's data. Its counts, indices, sizes and bits stay.
Finding for_sharing(Finding finding);

/// Findings about generated keys keep their values.
Results for_sharing(Results results);

/// Also names the runs by as much of their paths as tells them apart.
std::vector<NamedResults> for_sharing(std::vector<NamedResults> runs);

}  // namespace cubscope
