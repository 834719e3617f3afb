#include "tools/cli/report_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bench/plan/registry.hpp"
#include "core/usage_error.hpp"
#include "reports/files/json.hpp"
#include "reports/files/read.hpp"
#include "reports/files/result_file.hpp"
#include "reports/model/programs.hpp"
#include "reports/pages/report_page.hpp"
#include "reports/pages/run_exports.hpp"
#include "reports/pages/sarif.hpp"
#include "reports/pages/sharing.hpp"
#include "tools/cli/source_paths.hpp"
#include "tools/cli/terminal.hpp"

// `cubscope report`: reads runs, and writes them in each format that was asked for.

namespace cubscope {
namespace {

Results merged(std::vector<NamedResults> parts) {
  for (const auto& [name, results] : parts) {
    if (results.context.origin != Origin::cubscope) {
      throw UsageError(fmt::format(
          "cannot merge '{}': it is from {}, and cubscope's JSON holds validated results only. "
          "compare takes a folder of such files",
          name, name_of(results.context.origin)));
    }
    refuse_if_outdated(name, results.context);
  }
  refuse_repeats(parts);
  Results run = merge(std::move(parts));
  run.context.complete = run.context.is_whole();
  if (!run.context.complete) {
    terminal::print_error(
        "cubscope: the merged run is incomplete: one was cut short, or a shard is missing\n");
  }
  return run;
}

std::vector<NamedResults> read_parts(const std::vector<std::string>& inputs, Detail detail) {
  std::vector<std::vector<NamedResults>> groups;
  groups.reserve(inputs.size());
  for (const std::string& input : inputs) {
    groups.push_back(read_results({input}, detail));
  }
  tell_programs_apart(groups);
  std::vector<NamedResults> parts;
  for (std::vector<NamedResults>& group : groups) {
    std::ranges::move(group, std::back_inserter(parts));
  }
  return parts;
}

}  // namespace

std::string render_runs(const std::vector<NamedResults>& given, const ToleranceOptions& tolerance,
                        Format format) {
  if (format == Format::sarif) {
    std::vector<NamedResults> placed = given;
    for (NamedResults& run : placed) {
      place_in_repository(run.results);
    }
    return render_sarif(placed);
  }
  const std::vector<NamedResults> runs = for_sharing(given);
  if (format == Format::csv) {
    return render_csv(runs_as_sheet(runs));
  }
  if (format == Format::xml) {
    return render_junit(runs_as_tests(runs));
  }
  std::vector<FamilyFigure> figures;
  for (const auto& [name, family] : Registry::global().families()) {
    for (const FigureSpec& figure : family.figures) {
      figures.push_back({name, figure});
    }
  }
  const Document document = report_document(runs, tolerance, figures);
  return format == Format::html ? render_html(document) : render_markdown(document);
}

void report_command(const ReportArguments& arguments) {
  if (arguments.inputs.empty() && !arguments.with_references) {
    throw UsageError("FILE is required, or else --reference");
  }
  const std::vector<OutputFile> outs = output_files(arguments.outs, all_formats_and_sarif());
  const bool merges = std::ranges::count(outs, Format::json, &OutputFile::format) != 0;
  std::vector<NamedResults> parts =
      read_parts(arguments.inputs, merges ? Detail::samples : Detail::medians);
  for (const NamedResults& part : parts) {
    refuse_to_overwrite(outs, part.name);
  }
  if (merges && arguments.with_references) {
    throw UsageError("--reference adds other cards' runs, and JSON holds one run");
  }
  const Results whole = merges ? merged(parts) : Results{};
  refuse_to_lose(outs, holdings_of(whole));
  std::vector<NamedResults> runs = join_shards(std::move(parts));
  if (arguments.with_references) {
    for (const auto& [card, results] : reference_results()) {
      runs.push_back({"the reference " + card, results});
    }
  }
  const auto render = [&](Format format) {
    return format == Format::json ? to_json(whole) : render_runs(runs, arguments.tolerance, format);
  };
  terminal::print("{}", write_files(outs, render));
  const auto is_for_ci = [](Format format) {
    return format == Format::xml || format == Format::sarif;
  };
  if (std::ranges::any_of(outs, is_for_ci, &OutputFile::format) &&
      std::ranges::none_of(runs, &Results::has_result, &NamedResults::results)) {
    throw UsageError("no verdict: nothing in these files was validated, timed or checked");
  }
}

}  // namespace cubscope
