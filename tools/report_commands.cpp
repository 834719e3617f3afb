#include "tools/report_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/usage_error.hpp"
#include "reports/input/read.hpp"
#include "reports/json.hpp"
#include "reports/pages/history_page.hpp"
#include "reports/pages/report_page.hpp"
#include "reports/pages/run_exports.hpp"

namespace cubscope {
namespace {

std::string merged_json(std::vector<NamedResults> parts) {
  for (const auto& [name, results] : parts) {
    if (results.context.origin != Origin::cubscope) {
      throw UsageError(fmt::format(
          "cannot merge '{}': it is from {}, and cubscope's JSON holds validated results only. "
          "compare takes a folder of such files",
          name, name_of(results.context.origin)));
    }
  }
  refuse_repeats(parts);
  const Results merged = merge(std::move(parts));
  if (!merged.context.complete) {
    fmt::print(
        stderr,
        "cubscope: the merged run is incomplete: one was cut short, or a shard is missing\n");
  }
  return to_json(merged);
}

}  // namespace

void report_command(const ReportArguments& arguments) {
  const std::vector<OutputFile> outs = output_files(arguments.outs, all_formats());
  const bool merges = std::ranges::count(outs, Format::json, &OutputFile::format) != 0;
  std::vector<NamedResults> parts =
      read_results(arguments.inputs, merges ? Detail::samples : Detail::medians);
  for (const NamedResults& part : parts) {
    refuse_to_overwrite(outs, part.name);
  }
  const std::string json = merges ? merged_json(parts) : "";
  const std::vector<NamedResults> runs = join_shards(std::move(parts));
  write_files(outs, [&](Format format) {
    switch (format) {
      case Format::html:
        return render_html(report_document(runs, arguments.tolerance));
      case Format::md:
        return render_markdown(report_document(runs, arguments.tolerance));
      case Format::csv:
        return render_csv(runs_as_sheet(runs));
      case Format::xml:
        return render_junit(runs_as_tests(runs));
      default:
        return std::string(json);
    }
  });
}

void history_command(const ReportArguments& arguments) {
  const std::vector<OutputFile> outs =
      output_files(arguments.outs, {Format::html, Format::md, Format::csv, Format::json});
  HistoryBuilder builder;
  for (const std::string& input : arguments.inputs) {
    read_results(input, Detail::medians, [&](const NamedResults& run) {
      refuse_to_overwrite(outs, run.name);
      builder.add(run);
    });
  }
  const History history = std::move(builder).finish(arguments.tolerance);
  if (history.trends.empty()) {
    throw UsageError(fmt::format("no file in '{}' has a time", arguments.inputs.front()));
  }
  fmt::print("{}", render_text(history_document(history)));
  write_files(outs, [&](Format format) { return render_history(history, format); });
}

}  // namespace cubscope
