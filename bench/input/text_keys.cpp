#include "bench/input/text_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <regex>

#include "bench/input/key_text.hpp"
#include "bench/input/text_table.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

using Row = TextTable::Row;
/// Empty for all of them.
using Column = std::optional<std::size_t>;

constexpr std::size_t most_listed = 12;

std::string label(const TextTable& table, std::size_t column) {
  const TextTable::Cells& header = table.header();
  return column < header.size() && !header[column].empty() ? quote(header[column])
                                                           : fmt::to_string(column + 1);
}

Column column_called(const TextTable& table, const std::string& name) {
  if (const Column column = find_column(table.header(), name)) {
    return column;
  }
  if (boost::iequals(name, "all")) {
    return std::nullopt;
  }
  if (std::regex_match(name, std::regex("[1-9][0-9]{0,8}"))) {
    return std::stoul(name) - 1;
  }
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < std::min(table.header().size(), most_listed); ++i) {
    labels.push_back(label(table, i));
  }
  throw UsageError(fmt::format("no column is called {}; {}", quote(name),
                               labels.empty() ? "there is no header, so give a number, from 1"
                                              : fmt::format("it has {}", fmt::join(labels, ", "))));
}

/// "1,000" on a line of its own is hardly the keys 1 and 0.
bool has_thousands(const Row& row) {
  return row.text.find(",0") != std::string_view::npos &&
         std::ranges::any_of(row.cells, [](const std::string& cell) {
           return cell.size() == 3 && cell[0] == '0' && std::ranges::all_of(cell, isdigit);
         });
}

Column only_column_of_numbers(const TextTable& table) {
  std::map<std::size_t, std::size_t> first_lines;
  std::size_t rows = 0;
  bool may_be_list = table.header().size() < 2;
  table.for_each_row([&](const Row& row) {
    may_be_list = may_be_list && ++rows == 1 && !has_thousands(row);
    for (std::size_t i = 0; i < row.cells.size() && first_lines.size() < most_listed; ++i) {
      if (!first_lines.contains(i) && holds_number(row.cells[i])) {
        first_lines[i] = row.line;
      }
    }
  });
  // A nameless first column is the index that pandas and R add.
  if (first_lines.size() > 1 && !table.header().empty() && table.header().front().empty()) {
    first_lines.erase(0);
  }
  if (first_lines.size() < 2) {
    return first_lines.empty() ? 0 : first_lines.begin()->first;
  }
  if (may_be_list) {
    return std::nullopt;
  }
  std::vector<std::string> labels;
  labels.reserve(first_lines.size());
  for (const auto& [column, line] : first_lines) {
    labels.push_back(label(table, column));
  }
  refuse_line(std::next(first_lines.begin())->second,
              fmt::format("there are numbers in the columns {}; choose one with --column, or take "
                          "every value with --column all",
                          fmt::join(labels, ", ")));
}

void for_each_cell(const TextTable& table, Column column,
                   const std::function<void(std::size_t line, const std::string&)>& visit) {
  table.for_each_row([&](const Row& row) {
    const std::size_t named = table.header().size();
    if (column && named != 0 && row.cells.size() > named) {
      refuse_line(row.line,
                  fmt::format("it has {} cells, and the header {}", row.cells.size(), named));
    }
    for (std::size_t i = column.value_or(0); i < (column ? *column + 1 : row.cells.size()); ++i) {
      if (i >= row.cells.size() || row.cells[i].empty()) {
        refuse_line(row.line, fmt::format("column {} has no value", label(table, i)));
      }
      visit(row.line, row.cells[i]);
    }
  });
}

/// A comma inside a cell is a decimal one, if that is the only way to read the column.
class Commas {
 public:
  void add(std::size_t line, const std::string& cell) {
    static const std::regex thousands(R"([-+]?[1-9]\d{0,2},\d{3})");
    has_point_ |= cell.find('.') != std::string::npos;
    if (cell.find(',') != std::string::npos && holds_number(cell)) {
      are_decimal_ = are_decimal_ || cell.size() > 8 || !std::regex_match(cell, thousands);
      first_ = first_ ? first_ : std::pair(line, cell);
    }
  }

  void check() const {
    if (first_ && (has_point_ || !are_decimal_)) {
      refuse_line(first_->first,
                  fmt::format("the comma in {} may mark decimals or thousands; save the numbers "
                              "with a point, and ungrouped",
                              quote(first_->second)));
    }
  }

 private:
  std::optional<std::pair<std::size_t, std::string>> first_;
  bool are_decimal_ = false;
  bool has_point_ = false;
};

}  // namespace

KeyFile keys_from_text(std::string_view text, const KeySource& source) {
  const TextTable table(text, source.column);
  const Column column =
      source.column ? column_called(table, *source.column) : only_column_of_numbers(table);

  Commas commas;
  TypeGuess guess;
  std::size_t count = 0;
  for_each_cell(table, column, [&](std::size_t line, const std::string& cell) {
    commas.add(line, cell);
    guess.add(with_decimal_point(cell));
    ++count;
  });
  commas.check();

  KeyList keys(source.type.value_or(guess.type()), count);
  count = 0;
  for_each_cell(table, column, [&](std::size_t line, const std::string& cell) {
    try {
      keys.array().set_raw(
          count++, parse_key(holds_number(cell) ? with_decimal_point(cell) : cell, keys.type));
    } catch (const UsageError& error) {
      refuse_line(line, error.what());
    }
  });
  return {std::move(keys),
          fmt::format("{} from line {}", column ? "column " + label(table, *column) : "every value",
                      table.first_line())};
}

}  // namespace cubscope
