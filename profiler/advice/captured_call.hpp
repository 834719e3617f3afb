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
  std::string variant;  ///< What the site calls. Empty in the captures of 0.2.
  int shape = 0;        ///< Which of its site's calls it is, from 0 for the costliest.

  /// "3", and "3b" for the site's second.
  [[nodiscard]] std::string label() const;

  /// Changes what `own` is not built for, and returns what now stands in, as "4-byte values".
  std::vector<std::string> use_stand_ins(const Family& of_family, const Variant& own);

  /// `changes` take the place of its settings, and `other_keys`, if any, that of its keys.
  [[nodiscard]] Configuration configuration(
      const Family& of_family, const Variant& of_variant,
      const std::vector<Parameter>& changes = {},
      const std::shared_ptr<const KeyList>& other_keys = {}) const;
};

/// Unsigned keys of the same width and in the same order.
KeyList as_unsigned(KeyList keys);

// These throw `UsageError`.

/// Makes the folder, for its owner alone. One that is there must be empty.
void prepare_capture_folder(const std::filesystem::path& folder);
void save_calls(const std::filesystem::path& folder, const std::vector<CapturedCall>& calls);
std::vector<CapturedCall> load_calls(const std::filesystem::path& folder);

/// The variant that each call's site called; every variant, where that is not known.
Plan own_calls(const Registry& registry, const std::vector<CapturedCall>& calls);

/// Every variant on every call, as it was made and on its tight bits.
Plan replay_plan(const Registry& registry, const std::vector<CapturedCall>& calls);

}  // namespace cubscope
