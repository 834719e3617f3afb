#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/data/key_list.hpp"

namespace cubscope {

struct KeySource {
  std::filesystem::path path;
  std::optional<KeyType> type;
  std::optional<std::string> column;  ///< A name, a number from 1, or "all".
  bool is_raw = false;
};

struct SkippedLine {
  std::size_t line = 0;
  std::string text;
};

struct KeyFile {
  KeyList keys;
  std::string place;  ///< What was taken for the keys, such as "column 'id' from line 3".
  std::vector<SkippedLine> skipped;

  /// "1000 keys of u32, column 'id' from line 3"
  [[nodiscard]] std::string describe() const;
  /// A line for each skipped one.
  [[nodiscard]] std::string remarks() const;
};

/// Reads NumPy's format, raw binary or text. Throws `UsageError` with the file and the cause.
KeyFile read_keys(const KeySource& source);

}  // namespace cubscope
