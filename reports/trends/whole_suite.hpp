#pragma once

#include <vector>

#include "reports/trends/ratio.hpp"

namespace cubscope {

/// The configurations as one, so that a slowdown of all cannot hide in the allowance of each. Its
/// time is their geometric mean, in which a kind of time counts less the more it is known to
/// spread. `contests` is not empty.
Contest whole_suite(const std::vector<Contest>& contests);

/// A sum of parts with these weights is steadier than one of them.
void narrow_allowance(Contest& whole, const std::vector<double>& weights);

}  // namespace cubscope
