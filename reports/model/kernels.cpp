#include "reports/model/kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/model/units.hpp"

namespace cubscope {

std::string Occupancy::describe() const {
  return fmt::format("{:.0f}% ({} block{}, by {})", 100 * share, blocks, blocks == 1 ? "" : "s",
                     fmt::join(limited_by, " and "));
}

std::vector<KernelRecord::Fact> KernelRecord::facts() const {
  return {{"launches", fmt::to_string(launches)},
          {"grid", fmt::to_string(grid)},
          {"threads", fmt::to_string(threads)},
          {"registers", fmt::to_string(registers)},
          {"shared", format_bytes(static_cast<double>(shared_bytes))},
          {"local", format_bytes(static_cast<double>(local_bytes))},
          {"occupancy", occupancy ? occupancy->describe() : "unknown"}};
}

}  // namespace cubscope
