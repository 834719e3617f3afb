#pragma once

#include <cstdint>

#include "bench/case.hpp"

// What the families that make each output from one or two inputs have in common.

namespace cubscope {

/// Unsigned, so that every result is exact modulo 2^width.
using ElementTypes = TypeList<std::uint32_t, std::uint8_t, std::uint64_t>;

inline FamilySpec elementwise_family(const char* summary) {
  return {
      .summary = summary,
      .axes = {ElementTypes::axis(), item_count_axis()},
      .suites = {.quick = {"n=2^12,2^24"},
                 .ci = {"n=2^24", "type=u32,u8 n=2^26"},
                 .full = {"type=u32,u8,u64 n=2^16,2^20,2^24,2^28"}},
  };
}

inline Array element_input(const char* name, const Params& params, Workspace& workspace) {
  return workspace.input(name, params.type(), params.count("n"), Distribution::uniform);
}

}  // namespace cubscope
