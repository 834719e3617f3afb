#pragma once

#include <string>

#include "core/finding.hpp"

namespace cubscope {

/// A workflow command, with its newline, that makes GitHub Actions show a finding at its line.
std::string github_annotation(const Finding& found);

}  // namespace cubscope
