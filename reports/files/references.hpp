#pragma once

#include <vector>

#include "reports/model/merge.hpp"

namespace cubscope {

/// The results in reports/reference/, which are compiled in. Each is named for its card: "H100".
const std::vector<NamedResults>& reference_results();

}  // namespace cubscope
