#pragma once

#include <vector>

#include "probe/attribution.hpp"
#include "probe/call_stacks.hpp"

namespace cubscope {

/// The functions and lines of each stack, from the innermost, with the functions that were inlined.
/// What a module's file does not say, or cannot be read, stays empty. It starts no process and asks
/// no server, since it also runs inside users' programs.
std::vector<std::vector<SourceFrame>> symbolize(const std::vector<CallStack>& stacks);

}  // namespace cubscope
