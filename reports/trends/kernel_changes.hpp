#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/model/kernels.hpp"

namespace cubscope {

struct KernelChange {
  std::string name;
  std::optional<double> base_time;  ///< Absent on the side that does not launch it.
  std::optional<double> new_time;
  std::vector<std::string> changes;  ///< Such as "registers 79 to 56".

  [[nodiscard]] double moved_by() const { return new_time.value_or(0) - base_time.value_or(0); }
  /// Its changes, or that it is new, gone or launched as before.
  [[nodiscard]] std::string describe() const;
};

/// Every kernel of either side; the one whose time moved most comes first.
std::vector<KernelChange> compare_kernels(const std::vector<KernelRecord>& base,
                                          const std::vector<KernelRecord>& latest);

/// In a sentence, what lies behind a call's time having moved by `microseconds`.
std::string explain_change(const std::vector<KernelChange>& kernels, double microseconds);

}  // namespace cubscope
