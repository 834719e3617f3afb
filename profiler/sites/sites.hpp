#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.hpp"
#include "probe/attribution.hpp"
#include "profiler/runtime/table.hpp"
#include "reports/model/context.hpp"
#include "reports/model/profile.hpp"

// From the records of every process and round to the program's sites.

namespace cubscope {

struct AttributedRecord {
  const TableFile* file = nullptr;
  const StackRecord* record = nullptr;
  int round = 0;
  Attribution attribution;
  std::optional<TypeLayout> value;  ///< From debug information, where the kernel's name lacks it.
};

using Records = std::vector<const AttributedRecord*>;

struct SavedCopy : CopiedInput {
  std::filesystem::path keys_path;
  std::filesystem::path lengths_path;
};

struct ObservedSite {
  Site site;
  /// Its records summed. Only the times include what Thrust does beside the main algorithm.
  StackRecord total;
  Attribution attribution;
  bool has_other_calls = false;    ///< Thrust launched more than the main algorithm.
  bool frees_its_scratch = false;  ///< Most calls had scratch that was allocated just for them.
  bool shares_place = false;       ///< With another site, as the users of a wrapper do.
  bool has_struct_values = false;
  bool orders_results = false;  ///< These two are for PyTorch's operators.
  bool may_swap_ties = false;
  std::string interpreter;        ///< Of the Python that called it, if that can be run.
  std::vector<SavedCopy> copies;  ///< Of all its records, and those that failed too.

  /// Rule `overlap`.
  [[nodiscard]] Findings findings() const;
  void relate_to(const Bandwidth& ceilings);
};

/// By falling GPU time. `kernel_time` is that of all kernels in all the rounds.
std::vector<ObservedSite> gather_sites(const std::vector<AttributedRecord>& records, int rounds,
                                       Nanoseconds kernel_time);

}  // namespace cubscope
