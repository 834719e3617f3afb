#pragma once

#include <deque>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bench/input/key_file.hpp"

// Keys from a table or a bracketed list. docs/own-data.md has the rule.

namespace cubscope {

/// Throws `UsageError`, with the line.
KeyFile keys_from_text(std::string_view text, const KeySource& source);

/// What a layout's reader finds. The views are of the text, which so gives their lines.
struct TextValues {
  std::deque<std::string_view> values;
  std::vector<std::string_view> skipped;  ///< Whole lines, in their order.
  std::string place;
  std::set<std::string> declared_types;   ///< As they are written, for each list.
  std::string_view doubtful_marks = ",";  ///< Those that may mark thousands.
};

/// The readers throw this.
struct Unreadable : std::runtime_error {
  Unreadable(std::string_view part, const std::string& cause)
      : std::runtime_error(cause), where(part.data()) {}

  const char* where;
};

TextValues read_table(std::string_view text, const std::optional<std::string>& column);

/// Nothing if the text has no list, or has rows of numbers beside it.
std::optional<TextValues> read_list(std::string_view text, const std::optional<std::string>& name);

}  // namespace cubscope
