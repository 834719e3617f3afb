#pragma once

#include <string>

#include "reports/files/output_file.hpp"
#include "reports/trends/comparison.hpp"

namespace cubscope {

std::string render_comparison(const Comparison& comparison, Format format);

}  // namespace cubscope
