#include "tools/cli/suppression_file.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "checker/runtime/settings.hpp"
#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"

namespace cubscope {
namespace {

[[noreturn]] void refuse_list(const std::string& path, const std::string& cause) {
  throw UsageError(fmt::format("cannot read '{}': {}", path, cause));
}

std::vector<std::string> read_list(const std::string& path) {
  // Suppressions reach the program in one variable, of which Linux allows 128 KiB.
  constexpr std::size_t most_bytes = 100 << 10;
  std::ifstream file(path, std::ios::binary);
  std::string text(most_bytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.eof()) {
    refuse_list(path, file ? "it is larger than 100 KiB" : std::strerror(errno));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);

  std::vector<std::string> lines;
  boost::replace_all(text, "\r\n", "\n");
  boost::split(lines, text, boost::is_any_of("\r\n"));
  return lines;
}

std::string without_comment(const std::string& line) {
  std::size_t mark = line.find('#');
  while (mark != std::string::npos && mark != 0 &&
         std::isdigit(static_cast<unsigned char>(line[mark + 1])) != 0) {
    mark = line.find('#', mark + 1);
  }
  return boost::trim_copy(line.substr(0, mark));
}

}  // namespace

std::vector<std::string> read_suppressions(const std::string& path) {
  const std::vector<std::string> lines = read_list(path);
  std::vector<std::string> suppressions;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string words = boost::trim_copy(lines[i].substr(0, lines[i].find('#')));
    try {
      if (!Suppression::parse_list(words).empty()) {
        suppressions.push_back(words);
      }
    } catch (const UsageError& error) {
      refuse_list(path, fmt::format("line {}: {}", i + 1, error.what()));
    }
  }
  return suppressions;
}

std::vector<AcceptPattern> read_accepted(const std::string& path) {
  const std::vector<std::string> lines = read_list(path);
  std::vector<AcceptPattern> patterns;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].find('\0') != std::string::npos) {
      refuse_list(path, "it is not text in UTF-8");
    }
    if (const std::string text = without_comment(boost::trim_copy(lines[i])); !text.empty()) {
      patterns.push_back({valid_utf8(text), fmt::format("in '{}', line {}", path, i + 1)});
    }
  }
  return patterns;
}

}  // namespace cubscope
