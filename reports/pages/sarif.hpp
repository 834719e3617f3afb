#pragma once

#include <string>
#include <vector>

#include "reports/model/merge.hpp"

namespace cubscope {

/// SARIF 2.1.0, with all the runs' findings as one run, which is what code scanning takes. A
/// finding's relative paths must start at the repository's root. Like a page, it is fit to share.
std::string render_sarif(const std::vector<NamedResults>& runs);

}  // namespace cubscope
