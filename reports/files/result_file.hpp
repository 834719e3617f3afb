#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reports/files/output_file.hpp"
#include "reports/model/results.hpp"

namespace cubscope {

/// Where a run's results go as they come in. Each save replaces a file atomically, so a kill at
/// any moment leaves valid JSON. An earlier file at the path gives way only to a complete run that
/// loses nothing of its kind: other saves go to a partial file beside it.
class ResultFile {
 public:
  /// Writes nothing yet. Throws `UsageError` if the path cannot be written, is one of `inputs`,
  /// holds other than `content`, or has better times than the command can give `at_best`.
  ResultFile(const std::filesystem::path& path, const std::vector<std::string>& inputs,
             Times at_best, Content content = Content::benchmarks);

  /// A new file in `directory`, named by the date and time. Makes the directory if need be.
  static ResultFile dated(const std::filesystem::path& directory);

  /// Returns the path written.
  [[nodiscard]] std::filesystem::path save(const Results& results) const;

  /// For a command that saves once, at its end. Looks at the path again, since a user's program
  /// may have written there. Returns the lines to print.
  [[nodiscard]] std::string save_and_describe(const Results& results) const;

  /// Why these results, once complete, do not replace the earlier file.
  [[nodiscard]] std::optional<std::string> objection_to(const Results& results) const;

 private:
  void look_at_path();

  std::filesystem::path path_;
  std::filesystem::path partial_path_;
  Holdings earlier_;
};

/// Throws `UsageError` if a later run was meant to replace the file, and left only a partial one.
void refuse_if_outdated(const std::filesystem::path& named, const Context& context);

}  // namespace cubscope
