#pragma once

#include <string>
#include <vector>

#include "reports/files/output_file.hpp"
#include "reports/model/merge.hpp"
#include "reports/trends/tolerance.hpp"

namespace cubscope {

struct ReportArguments {
  std::vector<std::string> inputs;  ///< Files or folders.
  std::vector<std::string> outs;
  ToleranceOptions tolerance;
  bool with_references = false;
};

/// `cubscope report`. Throws `UsageError`; no result fails it.
void report_command(const ReportArguments& arguments);

/// In any format but JSON.
std::string render_runs(const std::vector<NamedResults>& given, const ToleranceOptions& tolerance,
                        Format format);

}  // namespace cubscope
