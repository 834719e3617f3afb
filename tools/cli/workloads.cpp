#include "tools/cli/workloads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "bench/run/supervisor.hpp"
#include "core/hash.hpp"
#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"
#include "tools/cli/context.hpp"
#include "tools/cli/terminal.hpp"
#include "validators/contents.hpp"

namespace cubscope {

Plan Workloads::plan() const {
  if (arguments.replay) {
    return keep_matching(replay_plan(registry, calls), arguments.request.filter);
  }
  Plan plan = make_plan(registry, arguments.request);
  // No error, since a script may give the same axes to several filters.
  for (const std::string& text : arguments.request.axes) {
    const std::string name = parse_axis_setting(text).name;
    const auto has_it = [&](const Configuration& one) {
      return one.family->find_axis(name) != nullptr;
    };
    if (std::ranges::none_of(plan, has_it)) {
      terminal::print_error("cubscope: --axis {} changes nothing: no chosen family has that axis\n",
                            name);
    }
  }
  return plan;
}

Plan Workloads::as_called() const {
  return arguments.replay ? keep_matching(own_calls(registry, calls), arguments.request.filter)
                          : plan();
}

Workloads read_workloads(const Registry& registry, const RunArguments& given) {
  Workloads workloads{registry, given};
  if (const KeySource& input = given.input; !input.path.empty()) {
    KeyFile file = read_keys(input);
    terminal::print("{}: {}\n{}", printable(input.path.string()), file.describe(), file.remarks());
    workloads.arguments.request.keys = std::make_shared<const KeyList>(std::move(file.keys));
  }
  if (given.replay) {
    workloads.calls = load_calls(*given.replay);
    std::uint64_t sum = 0;
    for (const CapturedCall& call : workloads.calls) {
      terminal::print("call:{} is {}\n", call.label(), printable(call.site));
      sum = mix(sum, checksum(Executor::host(), call.keys->array()));
      for (const std::uint64_t length : call.keys->segment_lengths) {
        sum = mix(sum, length);
      }
    }
    workloads.arguments.replayed = fmt::format("captured calls (checksum {:016x})", sum);
  }
  return workloads;
}

std::vector<std::string> input_files(const RunArguments& arguments) {
  return {arguments.input.path, arguments.replay.value_or("") + "/calls.json"};
}

Context context_of(const RunArguments& arguments) {
  Context context = basic_context(arguments.command_line);
  context.suite = name_of(arguments.request.suite);
  context.seed = arguments.options.seed;
  context.cache = name_of(arguments.options.cache);
  context.launch = name_of(arguments.options.launch);
  if (const auto& keys = arguments.request.keys) {
    context.input =
        fmt::format("{} (checksum {:016x})", valid_utf8(arguments.input.path.filename()),
                    checksum(Executor::host(), keys->array()));
  }
  if (arguments.replay) {
    context.input = arguments.replayed;
  }
  return context;
}

void check_device(const Context& context, const RunOptions& options) {
  if (context.gpu_count > 0 && options.device >= context.gpu_count) {
    throw UsageError(fmt::format("--device {} does not exist; the last one here is {}",
                                 options.device, context.gpu_count - 1));
  }
}

Context look_at_machine(const Context& context, const RunOptions& options) {
  auto [results, signal] = supervise({}, options, context, [](const Results& /*so_far*/) {});
  // It is then handled as if it had come just now.
  if (signal) {
    std::raise(*signal);
  }
  check_device(results.context, options);
  results.context.complete = false;
  return results.context;
}

}  // namespace cubscope
