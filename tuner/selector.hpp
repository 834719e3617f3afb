#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/compile/compiler.hpp"
#include "bench/compile/on_demand.hpp"
#include "reports/model/tuning.hpp"
#include "tuner/space.hpp"

// A policy as C++. The selector that is measured and the one that users get are the same text.

namespace cubscope {

struct SelectorCode {
  const PolicySpace& space;
  Call call;
  int architecture;

  /// What CUB takes for this call on this architecture. Throws `UsageError`.
  [[nodiscard]] Policy cubs_policy(const Compiler& compiler) const;

  /// The call with that policy, or without any, as a variant.
  [[nodiscard]] Source variant(const std::optional<Policy>& policy) const;

  /// For `Tuning::code`. Without a policy, the selector gives CUB's everywhere.
  [[nodiscard]] std::string to_paste(const std::optional<Policy>& policy,
                                     const std::string& name) const;
};

/// How each header that `tuned_header` makes begins.
constexpr const char* header_opening = "// Policies for CUB, from `cubscope tune`";

/// Of those that have code. `card` is the GPU's name.
std::string tuned_header(const std::vector<Tuning>& tunings, const std::string& card);

}  // namespace cubscope
