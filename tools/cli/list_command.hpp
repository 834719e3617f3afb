#pragma once

#include "bench/plan/registry.hpp"

namespace cubscope {

/// `cubscope list`: prints the families with their variants, axes and suites.
void list_command(const Registry& registry, bool as_json);

}  // namespace cubscope
