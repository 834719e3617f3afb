#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reports/model/parameter.hpp"

// The policies of one of CUB's algorithms that may be tried, as a table.

namespace cubscope {

/// A value for each knob of a space: a number, or an index into its enumerators.
using Policy = std::vector<std::int64_t>;

/// For an enumerator of CUB's own policy that its knob does not list. The field is left alone.
constexpr std::int64_t unlisted = -1;

/// What a space may go by, of a workload.
struct Shape {
  std::int64_t item_bytes = 0;  ///< Of a key, or of a value if that is larger.
  // The lengths of its segments, if it has any. Half of the items are in those up to `median`, and
  // all but a hundredth in those up to `long_tail`.
  std::int64_t shortest = 0;
  std::int64_t median = 0;
  std::int64_t long_tail = 0;
  std::int64_t longest = 0;
};

struct PolicySpace;

/// A policy on a workload, with its knobs by name.
struct Setting {
  const PolicySpace& space;
  const Policy& policy;
  const Shape& shape;

  std::int64_t operator[](std::string_view knob) const;
};

using Condition = std::function<bool(const Setting&)>;

struct Knob {
  std::string name;
  std::vector<std::string> fields;   ///< Of CUB's struct. All get the same value.
  std::vector<std::int64_t> values;  ///< Ascending.
  std::string prefix;                ///< Of its enumerators.
  std::vector<std::string> enumerators;
  Condition matters;  ///< Optional: whether it has any effect on the workload.

  static Knob number(std::string name, std::vector<std::string> fields,
                     std::vector<std::int64_t> values, Condition matters = {});
  static Knob choice(std::string name, std::vector<std::string> fields, std::string prefix,
                     std::vector<std::string> enumerators, Condition matters = {});

  /// In C++.
  [[nodiscard]] std::string literal(std::int64_t value) const;
};

/// New values for some knobs.
using Changes = std::vector<std::pair<std::string_view, std::int64_t>>;

struct PolicySpace {
  std::string name;                   ///< Of its selector.
  std::vector<std::string> variants;  ///< Each as "family/variant".
  std::string policy_type;
  std::string tuning_header;
  std::string cubs_selector;  ///< In the names of the call's `types`.
  std::vector<Knob> knobs;
  /// Pairs of threads and items, whose product is a tile.
  std::vector<std::pair<std::string_view, std::string_view>> tiles;
  /// Leaves out what would not compile, or could wait for ever in a kernel.
  Condition allows;
  /// Optional: where else than at CUB's policy to start, the most promising first.
  std::function<std::vector<Changes>(const Setting& cubs)> starts;
  /// Other distributions, on which the winner is validated and timed too.
  std::vector<Parameter> other_inputs;
  /// As many as take about half as long to compile as a file's headers.
  std::size_t per_file = 1;
  bool adds_items = false;  ///< So another policy rounds floats differently.

  [[nodiscard]] std::size_t index_of(std::string_view knob) const;
  /// "threads=256 items=17 load=warp_transpose"
  [[nodiscard]] std::string describe(const Policy& policy) const;
};

/// Those of CUB's algorithms. A program may add its own before it runs the command line.
std::vector<PolicySpace>& policy_spaces();

/// Null if the variant has none.
const PolicySpace* space_of(const std::string& family, const std::string& variant);

}  // namespace cubscope
