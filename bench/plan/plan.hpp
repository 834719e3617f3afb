#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bench/plan/registry.hpp"
#include "reports/model/results.hpp"

// From what the user asked for to the list of configurations to run.

namespace cubscope {

constexpr std::size_t max_configurations = 100'000;
constexpr std::size_t max_unfiltered_configurations = 2'000'000;

/// What the user asked to run.
struct Request {
  Suite suite = Suite::quick;
  std::string filter;                   ///< An ECMAScript pattern, searched for in each name.
  std::vector<std::string> axes;        ///< Each is "NAME=V1,V2".
  std::shared_ptr<const KeyList> keys;  ///< From `--input`, if it was given.
};

/// One variant on one workload.
struct Configuration {
  const Family* family = nullptr;
  const Variant* variant = nullptr;
  Params params;
  std::string name;
  Objection invalid;  ///< If set, `params` may hold values that the family does not have.
  std::shared_ptr<const KeyList> keys;  ///< If set, they replace the first input.
  const KnownBug* known_bug = nullptr;
  std::shared_ptr<const Variant> own_variant;  ///< Where `variant` is not the registry's.

  void replace_variant(Variant other) {
    own_variant = std::make_shared<const Variant>(std::move(other));
    variant = own_variant.get();
  }

  /// Why its family or its variant does not take the workload, as far as is known before a run.
  [[nodiscard]] Objection objection() const;

  /// Without the problem's workspace, it may be too little.
  [[nodiscard]] Work work(const Workspace* workspace = nullptr) const;

  /// Its entry in the results, as yet without a measurement.
  [[nodiscard]] Entry entry(Status status, std::string reason = {}) const;
};

using Plan = std::vector<Configuration>;

inline bool is_decided_by_keys(const std::string& axis) {
  return axis == "type" || axis == "n" || axis == "dist";
}

/// With `keys`, it sets the axes that they decide.
Configuration configure(const Family& family, const Variant& variant, Params params,
                        std::shared_ptr<const KeyList> keys);

/// By family, then workload, then variant. Throws `UsageError`, naming the cause and the nearest
/// valid name, unless something is left that makes sense to run.
Plan make_plan(const Registry& registry, const Request& request);

/// Those whose names have a match of the pattern. Throws `UsageError` if there is none.
Plan keep_matching(Plan plan, const std::string& filter);

/// Reads "I/N", or throws `UsageError`.
Shard parse_shard(std::string_view text);

/// The shard's part of a plan, which may be nothing. A workload's variants stay together, so that
/// they are ranked on one GPU, and the shards get about as many workloads of each size.
Plan take_shard(Plan plan, Shard shard);

}  // namespace cubscope
