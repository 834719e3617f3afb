#include "tools/cli/source_paths.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <string>
#include <tuple>
#include <vector>

// Finds the source file that a finding names, among those under a folder.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

/// By file name, as paths from the root.
using Namesakes = std::map<fs::path, std::vector<fs::path>>;

Namesakes find_namesakes(const fs::path& root, const Findings& findings) {
  Namesakes found;
  for (const Finding& finding : findings) {
    if (const fs::path file = finding.file; file.is_relative()) {
      found[file.filename()];
    }
  }
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !found.empty() && !error && entry != end(entry); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name.string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (const auto wanted = found.find(name); wanted != found.end()) {
      wanted->second.push_back(entry->path().lexically_relative(root));
    }
  }
  return found;
}

bool has_call(const fs::path& file, const Finding& finding) {
  std::ifstream source(file);
  std::string text;
  for (int line = 0; line < finding.line && std::getline(source, text); ++line) {
  }
  return source && text.find(finding.api.substr(finding.api.rfind(':') + 1)) != std::string::npos;
}

/// Of several files that end in the given path, the one whose line has the call, and then the one
/// nearest to the program.
fs::path choose(const fs::path& root, const std::vector<fs::path>& files, const Finding& finding,
                const fs::path& program) {
  std::string ending = fs::path(finding.file).lexically_normal();
  while (ending.starts_with("../")) {
    ending.erase(0, 3);
  }
  std::multimap<std::tuple<bool, std::ptrdiff_t, bool>, fs::path, std::greater<>> best_first;
  for (const fs::path& file : files) {
    if (('/' + file.string()).ends_with('/' + ending)) {
      const auto shared = std::distance(file.begin(), std::ranges::mismatch(file, program).in1);
      best_first.insert({{has_call(root / file, finding), shared, file == ending}, file});
    }
  }
  const bool is_clear = !best_first.empty() && best_first.count(best_first.begin()->first) == 1;
  return is_clear ? best_first.begin()->second : fs::path(finding.file);
}

}  // namespace

void place_under(const fs::path& root, Findings& findings, const fs::path& program) {
  Namesakes namesakes = find_namesakes(root, findings);
  for (Finding& finding : findings) {
    const fs::path file = finding.file;
    if (file.is_relative()) {
      finding.file = choose(root, namesakes[file.filename()], finding,
                            (root / program).lexically_normal().lexically_relative(root));
    } else if (const fs::path inside = file.lexically_normal().lexically_relative(root);
               !inside.empty() && *inside.begin() != "..") {
      finding.file = inside;
    }
  }
}

}  // namespace cubscope
