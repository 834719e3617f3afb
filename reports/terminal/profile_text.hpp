#pragma once

#include <string>

#include "reports/model/profile.hpp"

namespace cubscope {

/// The sites that take the most time, each with its advice. Not the obstacle.
std::string render_profile(const Profile& profile);

}  // namespace cubscope
