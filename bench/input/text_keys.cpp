#include "bench/input/text_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "bench/input/key_text.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

/// Goes forwards through the text. A line ends in LF, CRLF or CR.
struct LineCounter {
  const char* at;
  std::size_t line = 1;

  std::size_t line_of(const char* place) {
    for (; at < place; ++at) {
      line += *at == '\n' || (*at == '\r' && at[1] != '\n') ? 1 : 0;
    }
    return line;
  }
};

/// A comma inside a value is a decimal one, if that is the only way to read them all.
void check_commas(const std::deque<std::string_view>& values) {
  static const std::regex thousands(R"([-+]?[1-9]\d{0,2},\d{3})");
  const auto has = [](char mark) {
    return [mark](std::string_view value) { return value.find(mark) != std::string_view::npos; };
  };
  const auto is_decimal = [&](std::string_view value) {
    return has(',')(value) &&
           (value.size() > 8 || !std::regex_match(value.begin(), value.end(), thousands));
  };
  const auto first = std::ranges::find_if(values, has(','));
  if (first != values.end() && is_number(*first) &&
      (std::ranges::any_of(values, has('.')) || std::ranges::none_of(values, is_decimal))) {
    throw Unreadable(*first, fmt::format("the comma in {} may mark decimals or thousands; save the "
                                         "numbers with a point, and ungrouped",
                                         quote(*first)));
  }
}

KeyList parse_keys(const TextValues& found, std::optional<KeyType> type) {
  check_commas(found.values);
  type = type ? type : found.declared_type;
  TypeGuess guess;
  for (auto value = found.values.begin(); !type && value != found.values.end(); ++value) {
    guess.add(*value);
  }
  KeyList keys(type.value_or(guess.type()), found.values.size());
  const Array array = keys.array();
  for (std::size_t i = 0; const std::string_view value : found.values) {
    try {
      array.set_raw(i++, parse_key(value, keys.type));
    } catch (const UsageError& error) {
      const char* other_reading =
          i == 1 && !is_number(value)
              ? "; if the line is a title or the header, name the keys' column with --column"
              : "";
      throw Unreadable(value, concat(error.what(), other_reading));
    }
  }
  return keys;
}

}  // namespace

KeyFile keys_from_text(std::string_view text, const KeySource& source) {
  text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  const LineCounter start{text.begin()};
  try {
    std::optional<TextValues> list = read_list(text, source.column);
    const TextValues found = list ? std::move(*list) : read_table(text, source.column);
    KeyFile file{parse_keys(found, source.type),
                 fmt::format("{} from line {}", found.place,
                             LineCounter(start).line_of(found.values.front().begin()))};
    for (LineCounter counter = start; const std::string_view line : found.skipped) {
      file.skipped.push_back({counter.line_of(line.begin()), std::string(line)});
    }
    return file;
  } catch (const Unreadable& error) {
    throw UsageError(
        fmt::format("line {}: {}", LineCounter(start).line_of(error.where), error.what()));
  }
}

}  // namespace cubscope
