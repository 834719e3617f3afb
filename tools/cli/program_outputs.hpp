#pragma once

#include <string>
#include <vector>

#include "reports/files/result_file.hpp"
#include "reports/model/merge.hpp"

namespace cubscope {

/// The files that `check`, `profile` or `tune` writes, once and at its end.
class ProgramOutputs {
 public:
  /// Throws `UsageError` as `ResultFile` does, so that a bad path costs no run.
  ProgramOutputs(const std::vector<OutputFile>& outs, const std::vector<std::string>& inputs,
                 Times at_best, Content content);

  /// Returns the lines to print.
  [[nodiscard]] std::string write(const NamedResults& run) const;

 private:
  std::vector<ResultFile> results_;
  std::vector<OutputFile> pages_;
};

}  // namespace cubscope
