#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubscope {

/// Finds the separator, the header and the first row of numbers in a text, and so its cells.
/// Everything here throws `UsageError`, with the line.
class TextTable {
 public:
  using Cells = std::vector<std::string>;

  struct Row {
    std::size_t line = 0;
    std::string_view text;
    Cells cells;              ///< Trimmed, and without the empty ones at the end.
    bool is_comment = false;  ///< It began with "# ", which is not in its cells.
  };

  /// A row that has a cell `column_name` is taken for the header. The text outlives this.
  TextTable(std::string_view text, const std::optional<std::string>& column_name);

  /// Empty if there is none.
  [[nodiscard]] const Cells& header() const { return header_; }
  [[nodiscard]] std::size_t first_line() const { return first_line_; }

  /// Those below the header, but for blank rows and comments.
  void for_each_row(const std::function<void(const Row&)>& visit) const;

 private:
  void choose_separator();
  /// Ends when `visit` returns false.
  void split_rows(char separator, const std::function<bool(const Row&)>& visit) const;
  [[nodiscard]] std::vector<Row> first_rows(char separator) const;

  std::string_view text_;
  char separator_ = '\t';
  Cells header_;
  std::size_t first_line_ = 0;
};

/// "1,5" as "1.5".
std::string with_decimal_point(std::string cell);

/// With a decimal point or a decimal comma.
bool holds_number(const std::string& cell);

/// In any letter case. Throws if two have the name.
std::optional<std::size_t> find_column(const TextTable::Cells& header, const std::string& name);

[[noreturn]] void refuse_line(std::size_t line, const std::string& cause);

}  // namespace cubscope
