#include "tools/cli/history_command.hpp"

#include "core/usage_error.hpp"
#include "reports/files/read.hpp"
#include "reports/pages/history_page.hpp"
#include "tools/cli/terminal.hpp"

namespace cubscope {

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
  refuse_to_lose_times(outs, Times::none);
  const std::string written =
      write_files(outs, [&](Format format) { return render_history(history, format); });
  terminal::print("{}{}", render_text(history_document(history)), written);
}

}  // namespace cubscope
