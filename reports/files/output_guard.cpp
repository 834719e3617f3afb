#include "reports/files/output_guard.hpp"

#include <algorithm>
#include <optional>

#include "core/usage_error.hpp"
#include "reports/files/atomic_file.hpp"
#include "reports/files/output_file.hpp"
#include "reports/files/read.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

bool has_contents(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && !fs::is_empty(path, absent);
}

std::optional<Results> results_at(const fs::path& path) {
  try {
    return has_contents(path) ? std::optional(read_results({path}, Detail::medians).front().results)
                              : std::nullopt;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

Times times_in(const Results& results) {
  const auto has_time = [](const Entry& entry) { return entry.measurement.has_value(); };
  if (std::ranges::none_of(results.entries, has_time) &&
      std::ranges::none_of(results.site_entries(), has_time)) {
    return Times::none;
  }
  return results.context.gpu ? Times::with_gpu : Times::without_gpu;
}

Times times_at(const fs::path& path) { return times_in(results_at(path).value_or(Results{})); }

std::string describe_loss(Times present) {
  return concat("it has times", present == Times::with_gpu ? " from a GPU" : "",
                ", and the new file would have none");
}

void refuse_to_replace_inputs(const fs::path& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (std::error_code absent; fs::equivalent(output, input, absent)) {
      refuse_to_write(output, "it is one of the inputs");
    }
  }
}

void refuse_to_lose_times(const fs::path& output, Times incoming) {
  if (incoming == Times::with_gpu) {
    return;
  }
  if (const Times present = times_at(output); present > incoming) {
    refuse_to_write(output, describe_loss(present) + "; choose another name, or delete it");
  }
}

void refuse_to_replace_other_file(const fs::path& output) {
  if (format_of(output) != Format::json && has_contents(output) && !results_at(output)) {
    refuse_to_write(output, "it holds something other than results; choose a name in .json");
  }
}

}  // namespace cubscope
