#include "tools/cli/program_outputs.hpp"

#include <fmt/format.h>

#include "tools/cli/report_command.hpp"

namespace cubscope {

ProgramOutputs::ProgramOutputs(const std::vector<OutputFile>& outs,
                               const std::vector<std::string>& inputs, Times at_best,
                               Content content) {
  for (const OutputFile& out : outs) {
    if (out.format == Format::json) {
      results_.emplace_back(out.path, inputs, at_best, content);
    } else {
      refuse_to_replace_inputs(out.path, inputs);
      pages_.push_back(out);
    }
  }
  refuse_to_lose(pages_, {});
}

std::string ProgramOutputs::write(const NamedResults& run) const {
  std::string lines;
  for (const ResultFile& file : results_) {
    lines += file.save_and_describe(run.results);
  }
  for (const OutputFile& page : pages_) {
    // A page may be all that is left of an earlier run. But CI acts on a check's JUnit and SARIF,
    // and must not take an earlier pass for this run's.
    const bool is_verdict =
        run.results.check && (page.format == Format::xml || page.format == Format::sarif);
    if (!is_verdict && !run.results.has_result() && !holdings_at(page.path).contents.empty()) {
      const char* otherwise = run.results.tunings ? "nothing was tuned" : "there is no profile";
      lines += fmt::format("cubscope: '{}' is left as it was: {}\n", page.path.string(),
                           run.results.check ? "nothing was checked" : otherwise);
      continue;
    }
    // The program may have written there.
    refuse_to_lose({page}, {});
    lines += write_files({page}, [&](Format format) { return render_runs({run}, {}, format); });
  }
  return lines;
}

}  // namespace cubscope
