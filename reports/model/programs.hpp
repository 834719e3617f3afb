#pragma once

#include <string>
#include <vector>

#include "reports/model/merge.hpp"

// In other harnesses several programs may give their benchmarks one name: all of CUB's own are
// called "base".

namespace cubscope {

/// The name of the program's file. Empty for cubscope, whose names are unique.
std::string program_of(const Context& context);

/// "program/name"
std::string qualified(const std::string& program, const std::string& name);

/// Where programs within one group share a benchmark's name, qualifies that name in all groups.
void tell_programs_apart(std::vector<std::vector<NamedResults>>& groups);

}  // namespace cubscope
