#include "bench/input/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>
#include <regex>

#include "bench/input/key_text.hpp"
#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"

namespace cubscope {
namespace {

using Cells = TextTable::Cells;
using Row = TextTable::Row;

/// The layout is judged by this many, so the numbers must begin within them.
constexpr std::size_t sampled_rows = 1000;

Cells split(std::string_view line, char separator) {
  const boost::escaped_list_separator<char> rule("", std::string(1, separator), "\"");
  Cells cells;
  for (const std::string& cell :
       boost::tokenizer<boost::escaped_list_separator<char>, const char*>(line, rule)) {
    if (separator != ' ' || !cell.empty()) {
      cells.push_back(boost::trim_copy(cell));
    }
  }
  return cells;
}

/// A gap in the data, or a number with a slip in it, but no date. Taking it for a title would lose
/// a key.
bool is_spoilt_number(const std::string& cell) {
  static const std::regex spoilt(
      R"(#?n/?a|<na>|null|none|#[a-z/0]+[!?]|(?!\d{4}-\d\d)[-+[(]?\.?\d\S*)", std::regex::icase);
  constexpr std::size_t longest = 100;
  return cell.size() <= longest && std::regex_match(cell, spoilt);
}

/// pandas writes an empty name for its index, and 0 for a column that has none.
bool is_header_of_pandas(const Row& row, const Row& next) {
  return row.cells.front().empty() && next.cells.front() == "0";
}

bool is_data(const Row& row, const Row& last, char separator) {
  const Cells& cells = row.cells;
  if (row.is_comment) {
    return false;
  }
  if (std::ranges::all_of(cells, [](const std::string& cell) {
        return cell.empty() || holds_number(cell) || is_spoilt_number(cell);
      })) {
    return true;
  }
  // Words beside a number are a title, unless the rows below look the same.
  return std::ranges::any_of(cells, holds_number) &&
         (separator == ' ' ? std::ranges::equal(cells, last.cells, {}, holds_number, holds_number)
                           : cells.size() == last.cells.size() ||
                                 (last.cells.size() > 1 && !holds_number(last.cells.front())));
}

}  // namespace

std::string with_decimal_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

bool holds_number(const std::string& cell) { return is_number(with_decimal_point(cell)); }

std::optional<std::size_t> find_column(const Cells& header, const std::string& name) {
  const auto matches = [wanted = boost::trim_copy(name)](const std::string& cell) {
    return boost::iequals(cell, wanted);
  };
  const auto found = std::ranges::find_if(header, matches);
  if (std::ranges::count_if(header, matches) > 1) {
    throw UsageError(
        fmt::format("several columns are called '{}'; give a number, from 1", printable(name)));
  }
  return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

void refuse_line(std::size_t line, const std::string& cause) {
  throw UsageError(fmt::format("line {}: {}", line, cause));
}

TextTable::TextTable(std::string_view text, const std::optional<std::string>& column_name)
    : text_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {
  choose_separator();
  const std::vector<Row> rows = first_rows(separator_);
  const auto last = std::ranges::find(rows.rbegin(), rows.rend(), false, &Row::is_comment);
  // What stands above a header that the user has named is a title, whatever it looks like.
  const auto named = std::ranges::find_if(rows, [&](const Row& row) {
    return column_name && !is_number(*column_name) && find_column(row.cells, *column_name);
  });
  const Row* header = nullptr;
  for (auto row = named == rows.end() ? rows.begin() : named;
       row != rows.end() && last != rows.rend(); ++row) {
    const bool of_pandas = row + 1 != rows.end() && is_header_of_pandas(*row, row[1]);
    if (row != named && !of_pandas && is_data(*row, *last, separator_)) {
      // A shorter row above is a title.
      header_ =
          header != nullptr && header->cells.size() >= row->cells.size() ? header->cells : Cells{};
      first_line_ = row->line;
      return;
    }
    header = &*row;
  }
  throw UsageError(
      rows.empty() ? "it is empty"
                   : fmt::format("there is no row of numbers in lines 1 to {}", rows.back().line));
}

void TextTable::choose_separator() {
  std::ptrdiff_t most = 0;
  // In this order, since a comma beside tabs or semicolons is a decimal one.
  for (const char separator : {'\t', ';', ',', ' '}) {
    const auto with_numbers = std::ranges::count_if(first_rows(separator), [&](const Row& row) {
      return !row.is_comment && row.text.find(separator) != std::string_view::npos &&
             std::ranges::any_of(row.cells, holds_number);
    });
    if (with_numbers > most) {
      most = with_numbers;
      separator_ = separator;
    }
  }
}

void TextTable::for_each_row(const std::function<void(const Row&)>& visit) const {
  split_rows(separator_, [&](const Row& row) {
    if (row.line >= first_line_ && !row.is_comment) {
      if (std::ranges::count(row.text, '"') % 2 != 0) {
        refuse_line(row.line, "a quote is not closed");
      }
      visit(row);
    }
    return true;
  });
}

void TextTable::split_rows(char separator, const std::function<bool(const Row&)>& visit) const {
  Row row;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    row.text = rest.substr(0, end);
    rest.remove_prefix(std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size()));
    ++row.line;
    // Without the space it may be data, such as a spreadsheet's #N/A.
    row.is_comment = row.text == "#" || row.text.starts_with("# ");
    row.cells = split(row.text.substr(row.is_comment ? 1 : 0), separator);
    while (!row.cells.empty() && row.cells.back().empty()) {
      row.cells.pop_back();
    }
    if (row.text.find_first_not_of(" \t,;") != std::string_view::npos && !row.cells.empty() &&
        !visit(row)) {
      return;
    }
  }
}

std::vector<Row> TextTable::first_rows(char separator) const {
  std::vector<Row> rows;
  split_rows(separator, [&](const Row& row) {
    rows.push_back(row);
    return rows.size() < sampled_rows;
  });
  return rows;
}

}  // namespace cubscope
