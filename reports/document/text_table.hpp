#pragma once

#include <cstddef>
#include <string>
#include <vector>

// Columns of text, for a terminal.

namespace cubscope {

using TextRow = std::vector<std::string>;

struct TextLayout {
  struct Column {
    std::size_t width = 0;  ///< A longer cell pushes the rest of its row along.
    bool is_numeric = false;
  };

  std::vector<Column> columns;
  std::size_t indent = 2;
  std::size_t gap = 2;

  /// Widens the columns for these rows, as far as a screen allows.
  void fit(const std::vector<TextRow>& rows);

  /// A whole line. The row may lack its last cells.
  [[nodiscard]] std::string render(const TextRow& row) const;
  [[nodiscard]] std::string render_all(const std::vector<TextRow>& rows) const;
};

}  // namespace cubscope
