#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "core/call_spec.hpp"
#include "profiler/advice/captured_call.hpp"
#include "profiler/sites/copy_weights.hpp"

// The workload of the harness that stands in for a site.

namespace cubscope {

/// Ends the sentence "No advice: ".
struct NoAdvice : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw NoAdvice(otherwise);
  }
}

/// Those to measure on, the costliest first. Throws `NoAdvice`.
std::vector<WeighedCopy> choose_copies(const ObservedSite& observed);

/// The copy of one call, which stands for the site's calls of about its size.
struct SampleCall {
  CapturedCall call;
  std::uint64_t size = 0;  ///< Its segments, or else its items.
  /// Of those calls, in all rounds. Samples of one size have the same: which of their calls have
  /// which lengths is not known.
  double gpu_us = 0;

  /// "n = 4096", "n = 800 in 12 segments"
  [[nodiscard]] std::string describe() const;
};

struct SiteWorkload {
  CallSpec spec;
  std::vector<SampleCall> samples;  ///< Up to four, the costliest first.
  const Family* family = nullptr;
  const Variant* variant = nullptr;    ///< What the site calls.
  std::vector<std::string> stand_ins;  ///< For what it is not measured with, as "4-byte values".
  bool has_real_values = true;

  /// For all that is not built in.
  void use_stand_ins();
};

/// Nothing if the site cannot be measured. Either way it adds to the site's notes.
std::optional<SiteWorkload> workload_for(ObservedSite& observed, int number,
                                         const Registry& registry);

/// Adds a note on why the site has no advice, or none but on its scratch.
void note_no_advice(Site& site, const std::string& reason);

/// The same integers in a type that holds them all.
KeyList narrowed(const KeyList& keys, KeyType type);

}  // namespace cubscope
