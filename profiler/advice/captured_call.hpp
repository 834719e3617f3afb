#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "bench/plan/plan.hpp"

// A call of a user's program as a workload of the harness, and the folder that keeps such.

namespace cubscope {

struct CapturedCall {
  int number = 0;  ///< Its site's, from 1.
  std::string site;
  std::string family;
  std::vector<Parameter> settings;  ///< Of the axes that the keys do not decide.
  std::string tight_bits;           ///< For the axis `bits`, if a range is enough for all calls.
  std::shared_ptr<const KeyList> keys;

  /// `changes` take the place of its settings, and `other_keys`, if any, that of its keys.
  [[nodiscard]] Configuration configuration(
      const Family& of_family, const Variant& variant, const std::vector<Parameter>& changes = {},
      const std::shared_ptr<const KeyList>& other_keys = {}) const;
};

// These throw `UsageError`.

/// Makes the folder, for its owner alone. One that is there must be empty.
void prepare_capture_folder(const std::filesystem::path& folder);
void save_calls(const std::filesystem::path& folder, const std::vector<CapturedCall>& calls);
std::vector<CapturedCall> load_calls(const std::filesystem::path& folder);

/// Every variant on every call, as it was made and on its tight bits.
Plan replay_plan(const Registry& registry, const std::vector<CapturedCall>& calls);

}  // namespace cubscope
