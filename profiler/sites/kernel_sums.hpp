#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "profiler/runtime/table.hpp"
#include "reports/model/profile.hpp"

namespace cubscope {

/// Kernels by their names, over records, processes and rounds. The tables outlive it.
class KernelSums {
 public:
  void add(const ProfileTable& table, std::span<const StackRecord::Kernel> kernels) {
    for (const StackRecord::Kernel& kernel : kernels) {
      if (kernel.launches != 0) {
        StackRecord::Kernel& sum =
            by_name_[kernel.name.empty() ? "kernels of other names" : table.strings[kernel.name]];
        sum.launches += kernel.launches;
        sum.time += kernel.time;
      }
    }
  }

  /// By falling time.
  [[nodiscard]] std::vector<SiteKernel> in_a_round(int rounds) const {
    std::vector<SiteKernel> kernels;
    kernels.reserve(by_name_.size());
    for (const auto& [name, sum] : by_name_) {
      const auto launches = std::llround(static_cast<double>(sum.launches) / rounds);
      kernels.push_back({std::string(name), static_cast<std::uint64_t>(launches),
                         static_cast<double>(sum.time) / 1e3 / rounds});
    }
    std::ranges::stable_sort(kernels, std::greater(), &SiteKernel::gpu_us);
    return kernels;
  }

 private:
  std::map<std::string_view, StackRecord::Kernel> by_name_;
};

}  // namespace cubscope
