#include "reports/trends/kernel_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <map>

#include "reports/model/units.hpp"

// Compares the kernels of one call in two runs, to say why its time moved.

namespace cubscope {
namespace {

KernelChange change_between(const KernelRecord& base, const KernelRecord& latest) {
  KernelChange change{base.name, base.gpu_us, latest.gpu_us};
  const std::vector<KernelRecord::Fact> before = base.facts();
  const std::vector<KernelRecord::Fact> after = latest.facts();
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].value != after[i].value) {
      change.changes.push_back(
          fmt::format("{} {} to {}", before[i].what, before[i].value, after[i].value));
    }
  }
  return change;
}

}  // namespace

std::string KernelChange::describe() const {
  if (!base_time || !new_time) {
    return base_time ? "no longer launched" : "new";
  }
  return changes.empty() ? "launched as before" : fmt::to_string(fmt::join(changes, "; "));
}

std::vector<KernelChange> compare_kernels(const std::vector<KernelRecord>& base,
                                          const std::vector<KernelRecord>& latest) {
  // Kernels of one name are paired in their order.
  std::map<std::string_view, std::deque<const KernelRecord*>> unpaired;
  for (const KernelRecord& kernel : base) {
    unpaired[kernel.name].push_back(&kernel);
  }
  std::vector<KernelChange> changes;
  for (const KernelRecord& kernel : latest) {
    if (auto& namesakes = unpaired[kernel.name]; namesakes.empty()) {
      changes.push_back({.name = kernel.name, .new_time = kernel.gpu_us});
    } else {
      changes.push_back(change_between(*namesakes.front(), kernel));
      namesakes.pop_front();
    }
  }
  for (const auto& [name, kernels] : unpaired) {
    for (const KernelRecord* kernel : kernels) {
      changes.push_back({.name = kernel->name, .base_time = kernel->gpu_us});
    }
  }
  std::ranges::stable_sort(changes, std::greater{},
                           [](const KernelChange& one) { return std::abs(one.moved_by()); });
  return changes;
}

std::string explain_change(const std::vector<KernelChange>& kernels, double microseconds) {
  const auto share_of = [&](const KernelChange& one) { return one.moved_by() / microseconds; };
  double in_kernels = 0;
  for (const KernelChange& kernel : kernels) {
    in_kernels += share_of(kernel);
  }
  if (microseconds == 0 || in_kernels < 0.5) {
    return "its kernels do not account for it, so look between them or at the host";
  }
  const KernelChange& most = *std::ranges::max_element(kernels, {}, share_of);
  return fmt::format("{} takes {} {}: {}", most.name, format_time(std::abs(most.moved_by())),
                     microseconds > 0 ? "more" : "less", most.describe());
}

}  // namespace cubscope
