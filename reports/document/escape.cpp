#include "reports/document/escape.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <regex>
#include <utility>

#include "reports/document/paths.hpp"

namespace cubscope {
namespace {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string replaced(std::string_view text, Replacements replacements) {
  std::string result;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(replacements, [&](const auto& replacement) {
      return text.front() == replacement.first.front() && text.starts_with(replacement.first);
    });
    const bool is_plain = found == replacements.end();
    result += is_plain ? text.substr(0, 1) : found->second;
    text.remove_prefix(is_plain ? 1 : found->first.size());
  }
  return result;
}

bool is_alphanumeric(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0;
}

/// GitHub makes mentions, references to issues and emoji of these, even after a backslash.
bool is_safe_only_as_code(std::string_view line, std::size_t i) {
  if (i >= line.size()) {
    return false;
  }
  const std::string_view rest = line.substr(i + 1);
  const bool before_digit = rest.find_first_of("0123456789") == 0;
  switch (line[i]) {
    case '@':
      return true;
    case '#':
      return before_digit;
    case '-':
      return before_digit &&
             (line.substr(0, i).ends_with("GH") || line.substr(0, i).ends_with("gh"));
    case ':': {
      const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-");
      return end != 0 && end < rest.size() && rest[end] == ':' &&
             (i == 0 || !is_alphanumeric(line[i - 1]));
    }
    default:
      return false;
  }
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

std::string valid_utf8(const std::string& bytes) {
  using nlohmann::json;
  return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  if (std::ranges::all_of(line, [](unsigned char byte) { return byte < 0x80; })) {
    return line;
  }
  // C1 controls, the marks that reorder text or break lines, and two non-characters.
  static const std::regex unsafe(
      "\xC2[\x80-\x9F]|\xD8\x9C|\xE2\x80[\x8E\x8F\xA8-\xAE]|\xE2\x81[\xA6-\xA9]|\xEF\xBF["
      "\xBE\xBF]");
  return std::regex_replace(valid_utf8(line), unsafe, "\uFFFD");
}

std::string escape_markup(std::string_view text) {
  return replaced(printable(without_absolute_paths(text)),
                  {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

std::string escape_markdown(std::string_view text) {
  const std::string line =
      replaced(printable(without_absolute_paths(text)),
               {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"`", "&grave;"}});
  std::string result;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char character = line[i];
    const char before = i == 0 ? ' ' : line[i - 1];
    const char after = line[i + 1];
    if (is_safe_only_as_code(line, i)) {
      result.append(is_safe_only_as_code(line, i - 1) ? "" : "`") += character;
      result.append(is_safe_only_as_code(line, i + 1) ? "" : "`");
      continue;
    }
    const bool is_markup = std::string_view("\\|*[]~$").find(character) != std::string_view::npos;
    const bool is_emphasis =
        character == '_' && (!is_alphanumeric(before) || !is_alphanumeric(after));
    const bool is_link = (character == ':' && after == '/') ||
                         (character == '.' && std::string_view(line).substr(0, i).ends_with("www"));
    result.append(is_markup || is_emphasis || is_link ? "\\" : "") += character;
  }
  return result;
}

std::string escape_csv(std::string_view cell) {
  const std::string text = without_absolute_paths(cell);
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_formula =
      first != std::string_view::npos && text.find_first_of("=+-@\t\r\n") == first;
  const std::string field = (is_formula ? "'" : "") + text;
  // Some spreadsheets split at semicolons and tabs too.
  return field.find_first_of(",;\t\"\r\n") == std::string::npos
             ? field
             : '"' + replaced(field, {{"\"", "\"\""}}) + '"';
}

std::string escape_shell(std::string_view text) {
  const bool is_plain = !text.empty() && std::ranges::all_of(text, [](char character) {
    return is_alphanumeric(character) ||
           std::string_view("_-./").find(character) != std::string_view::npos;
  });
  return is_plain ? std::string(text) : '\'' + replaced(text, {{"'", R"('\'')"}}) + '\'';
}

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string shortened(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) {
    return std::string(text);
  }
  std::size_t end = 0;
  for (std::size_t seen = 0; !starts_character(text[end]) || ++seen < width;) {
    ++end;
  }
  return std::string(text.substr(0, end)) + "…";
}

}  // namespace cubscope
