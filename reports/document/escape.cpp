#include "reports/document/escape.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <regex>
#include <utility>

// Escapes text for each format, and shortens the absolute paths in it.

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

namespace fs = std::filesystem;

/// Empty for the root, under which every path lies.
const std::string& current_folder() {
  static const std::string folder = [] {
    std::error_code gone;
    const fs::path path = fs::current_path(gone);
    return path.has_filename() ? path.string() : "";
  }();
  return folder;
}

bool is_under_current_folder(std::string_view path) {
  return !current_folder().empty() && path.starts_with(current_folder() + '/');
}

/// The length of the absolute path that `text` starts with, or 0. `before` precedes it.
std::size_t length_of_path(std::string_view text, char before) {
  const auto starts_name = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '.' || byte == '_' || byte >= 0x80;
  };
  if (text.size() < 2 || text[0] != '/' || !starts_name(static_cast<unsigned char>(text[1])) ||
      std::string_view(" \t\n'\"([=").find(before) == std::string_view::npos) {
    return 0;
  }
  // Only quotes, or knowing the folder, can tell that a space belongs to the path.
  const char* ends = before == '\'' || before == '"' ? "'\"\n" : " \t\n'\")]";
  const std::size_t known = is_under_current_folder(text) ? current_folder().size() : 0;
  return std::min(text.find_first_of(ends, known), text.size());
}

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

std::string relative_or_name(const std::string& path) {
  if (!path.starts_with('/')) {
    return path;
  }
  std::string normal = fs::path(path).lexically_normal();
  normal.erase(normal.find_last_not_of('/') + 1);
  return normal.substr(
      (is_under_current_folder(normal) ? current_folder().size() : normal.rfind('/')) + 1);
}

std::string without_absolute_paths(std::string_view text) {
  std::string result;
  for (char before = ' '; !text.empty();) {
    const std::size_t length = length_of_path(text, before);
    const std::string part(text.substr(0, std::max<std::size_t>(length, 1)));
    result += length == 0 ? part : relative_or_name(part);
    before = part.back();
    text.remove_prefix(part.size());
  }
  return result;
}

}  // namespace cubscope
