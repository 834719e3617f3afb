#pragma once

#include <filesystem>

#include "reports/results.hpp"

namespace cubscope {

/// Where a run's results go as they come in. Each save replaces a file atomically, so a kill at
/// any moment leaves valid JSON. An earlier file at the path gives way only to a complete run:
/// until then saves go to a new file beside it.
class ResultFile {
 public:
  /// Writes nothing yet. Throws `UsageError` if the path cannot be written.
  explicit ResultFile(const std::filesystem::path& path);

  /// A new file in `directory`, named by the date and time. Makes the directory if need be.
  static ResultFile dated(const std::filesystem::path& directory);

  /// Returns the path written.
  [[nodiscard]] std::filesystem::path save(const Results& results) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path incomplete_path_;
};

}  // namespace cubscope
