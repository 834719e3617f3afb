#include "bench/input/text_keys.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "bench/input/key_text.hpp"
#include "core/usage_error.hpp"

// Turns the values that a table's or a list's reader found into keys of one type.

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

/// A mark is a decimal one if that is the only way to read all the values.
void check_mark(const std::deque<std::string_view>& values, char mark) {
  static const std::regex thousands(R"([-+]?[1-9]\d{0,2}[,.]\d{3})");
  const auto has_mark = [&](std::string_view value) { return std::ranges::count(value, mark) > 0; };
  const auto has_point = [](std::string_view value) { return std::ranges::count(value, '.') > 0; };
  const auto is_decimal = [&](std::string_view value) {
    return has_mark(value) && !matches(value, thousands);
  };
  const auto first = std::ranges::find_if(values, has_mark);
  if (first != values.end() && is_number(*first) &&
      ((mark == ',' && std::ranges::any_of(values, has_point)) ||
       std::ranges::none_of(values, is_decimal))) {
    throw Unreadable(*first, fmt::format("the {} in {} may mark decimals or thousands; save the "
                                         "numbers ungrouped, with points and between commas",
                                         mark == ',' ? "comma" : "point", quote(*first)));
  }
}

KeyType type_called(const std::string& declared, std::string_view where) {
  // A group for each KeyType, in its order. Python's own int and float are not C's.
  static const std::regex names(
      "(uint8|unsigned char)|(uint16|unsigned short)|(uint32|unsigned)|"
      "(uint64|unsigned long|size)|(int8|signed char)|(int16|short)|(int32|int)|"
      "(int64|long|(?:array|tensor) of integers)|(float16|half)|(bfloat16)|"
      "(float32|float|tensor of reals)|(float64|double|array of reals)");
  static const std::regex ignored(
      R"(\b(static|const|constexpr|inline|__\w+__) | const\b|\w+::|\b(__)?nv_|\b__|_t$|)"
      R"(long (?=long)| int$|dtype=(?!(np.)?(int|float)$)(\w+\.)?)");
  const std::string name = std::regex_replace(declared, ignored, "");
  std::smatch match;
  if (!std::regex_match(name, match, names)) {
    throw Unreadable(where, quote(declared) + " is no known type of key; give --type");
  }
  const auto first = match.begin() + 1;
  return static_cast<KeyType>(std::find(first, match.end(), name) - first);
}

KeyList parse_keys(const TextValues& found, std::optional<KeyType> type) {
  for (const char mark : found.doubtful_marks) {
    check_mark(found.values, mark);
  }
  if (const std::string declared = fmt::to_string(fmt::join(found.declared_types, " and "));
      !type && !declared.empty()) {
    type = type_called(declared, found.values.front());
  }
  TypeGuess guess;
  for (auto value = found.values.begin(); !type && value != found.values.end(); ++value) {
    guess.add(*value);
  }
  KeyList keys(type.value_or(guess.type()), found.values.size());
  for (std::size_t i = 0; const std::string_view value : found.values) {
    try {
      keys.array().set_raw(i++, parse_key(value, keys.type));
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
