#pragma once

#include <string>

#include "reports/trends/ratio.hpp"

// The words beside a verdict.

namespace cubscope {

/// After a semicolon, unless either is empty.
void add_clause(std::string& remark, const std::string& clause);

/// What decided it, or what would.
std::string remark_on(const TimeRatio& times, const Contest& contest, Origin origin);

/// "--rounds 10 a side should settle it"
std::string how_to_settle(const TimeRatio& times, Origin origin);

/// Appends the changes that may explain a time, or matter beside it.
void add_what_else_changed(std::string& remark, const Measurement& base, const Measurement& latest);

bool scratch_grew(const Measurement& base, const Measurement& latest);

}  // namespace cubscope
