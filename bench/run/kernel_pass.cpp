#include "bench/run/kernel_pass.hpp"

#include <map>
#include <utility>

#include "reports/model/merge.hpp"

namespace cubscope {

KernelPass add_kernels(Results& results, Plan plan, RunOptions options, KernelSource source,
                       const std::function<void(const Position&)>& on_progress) {
  std::map<std::string, Entry*> timed;
  for (Entry& entry : results.entries) {
    if (entry.measurement && entry.measurement->timing_mode != name_of(TimingMode::host)) {
      timed[entry.name] = &entry;
    }
  }
  std::erase_if(plan, [&](const Configuration& one) { return !timed.contains(one.name); });
  if (plan.empty()) {
    return {};
  }

  options.kernel_source = std::move(source);
  Context context = results.context;
  context.complete = false;
  auto [traced, signal] = supervise(plan, options, context, [&](const Results& so_far) {
    const std::size_t done = so_far.entries.size();
    on_progress(
        {.done = done, .total = plan.size(), .next = done < plan.size() ? plan[done].name : ""});
  });

  KernelPass pass{signal};
  for (Entry& again : traced.entries) {
    Entry& entry = *timed.at(again.name);
    if (again.measurement && entry.measurement) {
      entry.measurement->kernels = std::move(again.measurement->kernels);
      entry.measurement->kernel_time = again.measurement->kernel_time;
    } else if (is_failure(again.status)) {
      entry = std::move(again);
    } else {
      pass.obstacle = again.reason;
    }
  }
  add_findings(results.findings, traced.findings);
  return pass;
}

}  // namespace cubscope
