#pragma once

#include <string>
#include <vector>

#include "reports/document/document.hpp"
#include "reports/trends/comparison.hpp"

namespace cubscope {

/// "2 slower, 1 inconclusive, 49 same"
std::string count_rulings(const Comparison& comparison);

/// Its first conclusion is the gate's answer.
Document comparison_document(const Comparison& comparison);

/// "slower: 100.0 us to 103.0 us, +3.0% (+2.5% to +3.5%)"
std::string describe(const ComparedCase& one);

/// A sentence on the patterns that accepted nothing.
std::string describe_unmatched(const Comparison& comparison);

/// The rows of a table: the cases, after a whole that stops the gate where none of them does.
std::vector<ComparedCase> rows_of(const Comparison& comparison);

}  // namespace cubscope
