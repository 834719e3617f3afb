// Finds the column of keys in a table. Whatever could be a row is one, so a gap or a slip in it is
// refused and never taken for a title.

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <ranges>

#include "bench/input/key_text.hpp"
#include "bench/input/text_keys.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

using Text = std::string_view;
using Column = std::optional<std::size_t>;  ///< Empty for all of them.

constexpr std::size_t most_leading_rows = 1000;
constexpr std::size_t most_listed = 12;

struct Row {
  Text text;
  std::vector<Text> cells;  ///< Trimmed, and without their quotes.
  std::size_t filled = 0;   ///< The cells up to the last that is not empty.
  bool is_comment = false;  ///< It began with "# ", which is not in its cells.

  [[nodiscard]] bool has(auto test) const { return std::ranges::any_of(cells, test); }
};

/// Leaves `rest` at the separator or at the line's end.
Text take_cell(Text& rest, char separator, bool may_be_quoted) {
  const auto ends_cell = [&](char one) {
    return one == separator || one == '\n' || one == '\r' || (separator == ' ' && one == '\t');
  };
  const Text start =
      rest.substr(std::min(rest.find_first_not_of(separator == '\t' ? " " : " \t"), rest.size()));
  std::size_t closed = 0;
  for (; may_be_quoted && start.substr(closed).starts_with('"'); ++closed) {
    closed = start.find('"', closed + 1);
    if (closed == Text::npos) {
      throw Unreadable(start, "a quote is not closed");
    }
  }
  rest = {std::find_if(start.begin() + closed, start.end(), ends_cell), start.end()};
  const Text cell = trimmed({start.begin(), rest.begin()});
  if (closed != cell.size() && closed != 0 && cell.find_first_of("\r\n") != Text::npos) {
    throw Unreadable(start, "a quote is not closed");
  }
  // Between spaces, "" is the only trace that an empty cell can leave.
  const bool is_quoted = closed == cell.size() && closed > (separator == ' ' ? 2U : 0U);
  return is_quoted ? trimmed(cell.substr(1, closed - 2)) : cell;
}

/// Passes over blank rows. False at the end.
bool take_row(Text& rest, char separator, Row& row) {
  for (row.text = {}; row.text.find_first_not_of(" \t,;#") == Text::npos;) {
    if (rest.empty()) {
      return false;
    }
    const char* begin = rest.data();
    // Without the space it may be data, such as a spreadsheet's #N/A.
    row.is_comment = rest.starts_with("# ");
    rest.remove_prefix(row.is_comment ? 1 : 0);
    row.cells.clear();
    row.filled = 0;
    for (bool has_more = true; has_more; rest.remove_prefix(rest.empty() ? 0 : 1)) {
      const Text cell = row.cells.emplace_back(take_cell(rest, separator, !row.is_comment));
      row.filled = cell.empty() ? row.filled : row.cells.size();
      row.text = {begin, rest.begin()};
      has_more = !rest.empty() && rest[0] != '\n' && rest[0] != '\r';
    }
  }
  return true;
}

std::vector<Row> leading_rows(Text text, char separator) {
  std::vector<Row> rows;
  for (Row row; rows.size() < most_leading_rows && take_row(text, separator, row);) {
    rows.push_back(row);
  }
  return rows;
}

/// Also one with a mark, a unit or a slip, such as $5, 5 kg or 12x; but no date or time.
bool is_amount(Text cell) {
  static const std::regex amount(
      R"((?!\d+[-/:]\d|\d+\.\d+\.\d{4}$)[^a-zA-Z]*\d.*|([A-Z]{3} |[A-Z]+\$ ?)[\d.,]+)");
  return is_number(cell) ||
         (cell.find_first_of("0123456789") != Text::npos && matches(cell, amount));
}

/// A column of these could be the one meant, as one of addresses could not.
bool is_bare_amount(Text cell) {
  const auto is_letter = [](unsigned char one) { return std::isalpha(one); };
  return is_number(cell) || (std::ranges::count_if(cell, is_letter) <= 3 && is_amount(cell));
}

bool is_amount_or_gap(Text cell) {
  static const std::regex gap(
      R"(#?n[/.]?a\.?|<na>|nat|null|nil|none|missing|unknown|undefined|true|false|--?|\?+|\.+|\\n|)"
      "\"\"|#[a-z/0]+[!?]|\u2013|\u2014",
      std::regex::icase);
  return is_amount(cell) || matches(cell, gap);
}

bool has_decimal_comma(Text cell) { return cell.find(',') != Text::npos && is_amount(cell); }

/// A footer that sums the column would pass for one more key.
bool is_total(Text cell) {
  static const std::regex total(R"((grand |sub)?(totals?|sum):?)", std::regex::icase);
  return matches(cell, total);
}

/// In this order, since a comma beside tabs or semicolons is a decimal one.
char choose_separator(Text text) {
  const Text body = text.substr(0, text.find_last_not_of(" \t\r\n,;") + 1);
  const std::size_t last = body.find_last_of("\r\n") + 1;
  const bool ends_in_one_number = is_number(trimmed(body.substr(last)));
  // A title may have anything in it, so the last line goes first.
  for (const Text lines : {text.substr(last), text}) {
    for (const char separator : {'\t', ';', ',', ' '}) {
      const auto splits = [&](const Row& row) {
        return !row.is_comment && row.cells.size() > 1 &&
               (ends_in_one_number
                    ? is_number(row.cells[0]) && (separator != ' ' || is_number(row.cells[1]))
                    : row.has(is_number));
      };
      try {
        if (std::ranges::any_of(leading_rows(lines, separator), splits)) {
          return separator;
        }
      } catch (const Unreadable&) {  // NOLINT(bugprone-empty-catch): the right one will say so.
      }
    }
  }
  return '\t';
}

/// pandas calls its index nothing, and unnamed columns 0, 1 and so on.
bool is_header_of_pandas(const Row& row, const Row& next) {
  std::size_t i = 1;
  for (; i < row.cells.size() && row.cells[i] == fmt::to_string(i - 1); ++i) {
  }
  return i > 1 && i == row.cells.size() && row.cells[0].empty() && is_number(next.cells[0]);
}

class Table {
 public:
  Table(Text text, const std::optional<std::string>& name)
      : separator_(choose_separator(text)), is_chosen_(name) {
    const std::vector<Row> rows = leading_rows(text, separator_);
    const auto start = rows.begin() + find_start(rows, name);
    const auto first =
        std::find_if(start, rows.end(), [](const Row& row) { return !row.is_comment; });
    if (first == rows.end()) {
      throw UsageError(rows.empty() ? "it is empty"
                                    : concat("there is no row of numbers up to row ", rows.size()));
    }
    first_ = *first;
    body_ = {start->text.begin(), text.end()};
    std::ranges::transform(rows.begin(), start, std::back_inserter(found_.skipped), &Row::text);
    column_ = name ? column_called(*name) : only_column_of_numbers();
    if (column_.value_or(0) != 0 && *column_ < header_.filled && header_.cells[*column_].empty()) {
      throw Unreadable(header_.text, quote(header_.text) +
                                         " may be the header or a row without "
                                         "its key; name the keys' column in it");
    }
    found_.place = column_ ? "column " + label(*column_) : "every value";
  }

  TextValues read() && {
    Text last;
    for (Row row; take_row(body_, separator_, row);) {
      if (!row.is_comment) {
        take_values(row);
        found_.doubtful_marks =
            separator_ == ';' || row.has(has_decimal_comma) ? ",." : found_.doubtful_marks;
        last = row.text;
      } else if (row.has(is_number) || (separator_ != ' ' && row.filled > 1)) {
        throw Unreadable(row.text,
                         quote(row.text) + " may be a comment or a row; remove it, or its #");
      } else {
        found_.skipped.push_back(row.text);
      }
    }
    if (Row row; take_row(last, separator_, row) && row.has(is_total) && !first_.has(is_total)) {
      throw Unreadable(row.text, quote(row.text) + " may be a total or a row; remove or rename it");
    }
    return std::move(found_);
  }

 private:
  /// Settles the header, and returns the number of rows up to its end or that of the titles.
  std::ptrdiff_t find_start(const std::vector<Row>& rows, const std::optional<std::string>& name) {
    const auto as_header = [&](auto row) {
      header_ = *row;
      return row + 1 - rows.begin();
    };
    const auto is_name = [&](Text cell) {
      return boost::iequals(cell, trimmed(name.value_or("")));
    };
    const bool is_named = name && !is_number(*name) && !is_name("all") && !is_name("");
    for (auto row = rows.begin(); is_named && rows.end() - row > 1 && !is_number(row->cells[0]);
         ++row) {
      if (row->has(is_name) && (row->filled > 1 || !row[1].has(is_name))) {
        return as_header(row);
      }
    }
    auto first = std::ranges::find_if(rows, [](const Row& row) {
      return !row.is_comment && row.filled != 0 && row.has(is_amount_or_gap);
    });
    // A row of "" is a gap below the header, and a blank line above it.
    while (first != rows.begin() && first[-1].filled == 0) {
      --first;
    }
    if (rows.end() - first > 1 && is_header_of_pandas(first[0], first[1])) {
      return as_header(first);
    }
    if (first == rows.end() || first == rows.begin()) {
      return first - rows.begin();
    }
    const auto header = std::find_if(rows.begin(), first, [&](const Row& row) {
      return !row.has(is_number) && row.filled > 1 &&
             (separator_ == ' ' ? row.filled == first->filled : row.filled >= first->filled);
    });
    if (header != first || (first->filled == 1 && !first[-1].is_comment)) {
      return as_header(header != first ? header : first - 1);
    }
    // Without a header, a line with a separator is a row that lacks its key.
    return std::find_if(rows.begin(), first,
                        [&](const Row& row) {
                          return row.is_comment || (separator_ != ' ' && row.cells.size() > 1 &&
                                                    !row.text.starts_with("sep="));
                        }) -
           rows.begin();
  }

  [[nodiscard]] std::size_t first_column() const {
    return header_.filled > 1 && header_.cells[0].empty() ? 1 : 0;
  }

  [[nodiscard]] std::string label(std::size_t column) const {
    return column < header_.filled && !header_.cells[column].empty() ? quote(header_.cells[column])
                                                                     : fmt::to_string(column + 1);
  }

  [[nodiscard]] Column column_called(const std::string& name) const {
    const auto is_name = [&](Text cell) {
      return !cell.empty() && boost::iequals(cell, trimmed(name));
    };
    if (std::ranges::count_if(header_.cells, is_name) > 1) {
      throw UsageError(
          fmt::format("several columns are called {}; give a number, from 1", quote(name)));
    }
    if (header_.has(is_name)) {
      return std::ranges::find_if(header_.cells, is_name) - header_.cells.begin();
    }
    if (is_name("all") || std::regex_match(name, std::regex("[1-9][0-9]{0,8}"))) {
      return is_name("all") ? Column() : std::stoul(name) - 1;
    }
    throw UsageError(fmt::format("no column is called {}; {}", quote(name),
                                 header_.filled == 0
                                     ? "there is no header, so give a number, from 1"
                                     : "the header is " + quote(header_.text)));
  }

  [[nodiscard]] Column only_column_of_numbers() const {
    if (separator_ != ' ' && body_.find(separator_) == Text::npos) {
      return first_column();
    }
    std::map<std::size_t, Text> first_lines;
    std::size_t rows = 0;
    Row row;
    for (Text rest = body_; take_row(rest, separator_, row); rows += row.is_comment ? 0 : 1) {
      for (std::size_t i = first_column();
           i < row.filled && !row.is_comment && first_lines.size() < most_listed; ++i) {
        if (!first_lines.contains(i) &&
            (rows < most_leading_rows ? is_bare_amount : is_number)(row.cells[i])) {
          first_lines[i] = row.text;
        }
      }
    }
    if (first_lines.size() < 2) {
      return first_lines.empty() ? first_column() : first_lines.begin()->first;
    }
    const Text line = std::next(first_lines.begin())->second;
    const bool may_be_one =
        header_.filled < 2 &&
        matches(trimmed(line), std::regex(R"([-+]?(\d+,\d+|\d{1,3}(,\d{3})+(\.\d*)?))"));
    if (rows == 1 && header_.filled < 2 && !may_be_one) {
      return std::nullopt;
    }
    const auto labels =
        first_lines | std::views::transform([&](const auto& one) { return label(one.first); });
    const std::string other_reading = concat(
        ". But if ", quote(line),
        " is one number with a decimal comma or thousands, save it with a point, and ungrouped");
    throw Unreadable(
        line, fmt::format("there are numbers in the columns {}; choose one with --column, or take "
                          "every value with --column all{}",
                          fmt::join(labels, ", "), may_be_one ? other_reading : ""));
  }

  void take_values(const Row& row) {
    const bool has_header = header_.filled != 0;
    const Row& model = has_header ? header_ : first_;
    // Spaces leave no trace of an empty cell, and without a header nothing says what is optional.
    const bool is_strict = separator_ == ' ' || (!has_header && !is_chosen_);
    if (column_ && ((row.filled > model.cells.size() && (has_header || is_strict)) ||
                    (row.cells.size() < model.filled && is_strict))) {
      throw Unreadable(row.text, fmt::format("it has {} cells, and the {} {}", row.filled,
                                             has_header ? "header" : "first row", model.filled));
    }
    const std::size_t least = has_header || row.cells.size() == model.filled ? model.filled : 1;
    const std::size_t end = column_ ? *column_ + 1 : std::max(row.filled, least);
    for (std::size_t i = column_.value_or(first_column()); i < end; ++i) {
      if (i >= row.filled || row.cells[i].empty()) {
        throw Unreadable(row.text, fmt::format("column {} has no value", label(i)));
      }
      found_.values.push_back(row.cells[i]);
    }
  }

  char separator_;
  bool is_chosen_;  ///< Whether `--column` was given.
  Row header_;      ///< Empty if there is none.
  Row first_;
  Text body_;
  Column column_;
  TextValues found_;
};

}  // namespace

TextValues read_table(Text text, const std::optional<std::string>& column) {
  return Table(text, column).read();
}

}  // namespace cubscope
