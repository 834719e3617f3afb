#pragma once

#include <string>

#include "reports/document/document.hpp"
#include "reports/files/output_file.hpp"
#include "reports/trends/comparison.hpp"

namespace cubscope {

/// "2 slower, 1 inconclusive, 49 same"
std::string count_rulings(const Comparison& comparison);

/// Its first conclusion is the gate's answer.
Document comparison_document(const Comparison& comparison);

std::string render_comparison(const Comparison& comparison, Format format);

}  // namespace cubscope
