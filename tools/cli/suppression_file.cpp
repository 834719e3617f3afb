#include "tools/cli/suppression_file.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "checker/runtime/settings.hpp"
#include "core/usage_error.hpp"

namespace cubscope {

std::vector<std::string> read_suppressions(const std::string& path) {
  // They reach the program in one variable, of which Linux allows 128 KiB.
  constexpr std::size_t most_bytes = 100 << 10;
  const auto refusal = [&](const std::string& cause) {
    return UsageError(fmt::format("cannot read '{}': {}", path, cause));
  };
  std::ifstream file(path, std::ios::binary);
  std::string text(most_bytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.eof()) {
    throw refusal(file ? "it is larger than 100 KiB" : std::strerror(errno));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);

  std::vector<std::string> lines;
  boost::replace_all(text, "\r\n", "\n");
  boost::split(lines, text, boost::is_any_of("\r\n"));
  std::vector<std::string> suppressions;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string words = boost::trim_copy(lines[i].substr(0, lines[i].find('#')));
    try {
      if (!Suppression::parse_list(words).empty()) {
        suppressions.push_back(words);
      }
    } catch (const UsageError& error) {
      throw refusal(fmt::format("line {}: {}", i + 1, error.what()));
    }
  }
  return suppressions;
}

}  // namespace cubscope
