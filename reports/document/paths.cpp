#include "reports/document/paths.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace cubscope {
namespace {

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
