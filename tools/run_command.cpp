#include "tools/run_command.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "bench/run/supervisor.hpp"
#include "core/usage_error.hpp"
#include "reports/result_file.hpp"
#include "reports/table.hpp"
#include "tools/context.hpp"
#include "tools/exit_status.hpp"
#include "tools/progress.hpp"

namespace cubscope {
namespace {

class GpuRequired : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Context initial_context(const RunArguments& arguments) {
  Context context = basic_context(arguments.command_line);
  context.suite = name_of(arguments.request.suite);
  context.seed = arguments.options.seed;
  context.cache = name_of(arguments.options.cache);
  return context;
}

void check_machine(const Context& context, const RunArguments& arguments) {
  if (context.gpu_count > 0 && arguments.options.device >= context.gpu_count) {
    throw UsageError(fmt::format("--device {} does not exist; the last one here is {}",
                                 arguments.options.device, context.gpu_count - 1));
  }
  if (arguments.require_gpu && context.no_gpu_reason) {
    throw GpuRequired(*context.no_gpu_reason);
  }
}

int run_and_report(const Plan& plan, const ResultFile& file, const RunArguments& arguments) {
  std::filesystem::path saved;
  const Progress progress;
  const auto [results, signal] =
      supervise(plan, arguments.options, initial_context(arguments), [&](const Results& so_far) {
        check_machine(so_far.context, arguments);
        saved = file.save(so_far);
        if (!so_far.context.complete) {
          progress.show(so_far.entries.size(), plan.size(), plan[so_far.entries.size()].name);
        }
      });
  progress.clear();

  if (!saved.empty()) {
    fmt::print("{}Results: {}\n", render_table(results), saved.string());
  }
  if (signal) {
    fmt::print(stderr, "cubscope: interrupted after {} of {} configurations\n",
               results.entries.size(), plan.size());
    return exit_status::interrupted_by(*signal);
  }
  return results.has_failure() ? exit_status::failure : exit_status::success;
}

}  // namespace

int run_command(const Registry& registry, const RunArguments& arguments) {
  const Plan plan = make_plan(registry, arguments.request);
  const ResultFile file = arguments.out ? ResultFile(*arguments.out) : ResultFile::dated("results");
  try {
    return run_and_report(plan, file, arguments);
  } catch (const GpuRequired& error) {
    fmt::print(stderr, "cubscope: --require-gpu, but there is no usable GPU: {}\n", error.what());
    return exit_status::no_gpu;
  }
}

}  // namespace cubscope
