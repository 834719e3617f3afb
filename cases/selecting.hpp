#pragma once

#include <cstdint>

#include "bench/case.hpp"
#include "bench/data/labels.hpp"
#include "validators/contents.hpp"
#include "validators/placement.hpp"

// What the families that select or partition have in common.

namespace cubscope {

using SelectTypes =
    TypeList<std::uint32_t, std::uint64_t, std::int32_t, std::int64_t, float, double>;

template <class T>
struct Below {
  T limit;

  explicit Below(std::uint64_t raw_limit) : limit(from_raw_bits<T>(raw_limit)) {}
  CUBSCOPE_HOST_DEVICE bool operator()(T item) const { return item < limit; }
};

/// The labels of `label_below`. With the axis `by` at `flagged`, they are the launch's flags too.
inline Array make_labels(const Params& params, Workspace& workspace, Array input,
                         std::uint64_t first_limit, std::uint64_t second_limit) {
  const auto fill = [=, executor = workspace.executor()](Array labels) {
    return label_below(executor, labels, input, first_limit, second_limit);
  };
  return params.text("by") == "flagged"
             ? workspace.custom_input("flags", KeyType::u8, input.size, fill)
             : fill(workspace.reference("labels", KeyType::u8, input.size));
}

/// An output with exactly the room that the part needs.
inline Array output_for(Workspace& workspace, const char* name, KeyType type, Part part) {
  return workspace.output(name, type, count_part(workspace.executor(), part));
}

inline Axis selectivity_axis() {
  return Axis::fraction("selectivity", 0.5, "the share of the items that is selected");
}

}  // namespace cubscope
