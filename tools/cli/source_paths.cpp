#include "tools/cli/source_paths.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

// Finds the source file that a finding names, among those under a folder.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

/// By file name, as paths from the root.
using Namesakes = std::map<fs::path, std::vector<fs::path>>;

/// A path to be replaced, and what its line is known to have.
struct SourceLine {
  std::string* file = nullptr;
  int line = 0;
  std::string call;
};

fs::path repository_root() {
  fs::path current = fs::current_path();
  std::error_code unreadable;
  for (fs::path folder = current; folder.has_filename(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", unreadable)) {
      return folder;
    }
  }
  return current;
}

/// The build may have reached the root through a link.
std::optional<fs::path> path_inside(const fs::path& root, const fs::path& file) {
  std::error_code absent;
  for (const fs::path& path : {file.lexically_normal(), fs::weakly_canonical(file, absent)}) {
    if (fs::path inside = path.lexically_relative(root);
        !inside.empty() && *inside.begin() != "..") {
      return inside;
    }
  }
  return std::nullopt;
}

Namesakes find_namesakes(const fs::path& root, const std::vector<SourceLine>& lines) {
  Namesakes found;
  for (const SourceLine& source : lines) {
    found[fs::path(*source.file).filename()];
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

bool has_call(const fs::path& file, const SourceLine& wanted) {
  std::ifstream source(file);
  std::string text;
  for (int line = 0; line < wanted.line && std::getline(source, text); ++line) {
  }
  return source && text.find(wanted.call) != std::string::npos;
}

/// Of several files that end in the given path, the one whose line has the call, and then the one
/// nearest to the program.
fs::path choose(const fs::path& root, const std::vector<fs::path>& files, const SourceLine& wanted,
                const fs::path& program) {
  std::string ending = fs::path(*wanted.file).lexically_normal();
  while (ending.starts_with("../")) {
    ending.erase(0, 3);
  }
  std::multimap<std::tuple<bool, std::ptrdiff_t, bool>, fs::path, std::greater<>> best_first;
  for (const fs::path& file : files) {
    if (('/' + file.string()).ends_with('/' + ending)) {
      const auto shared = std::distance(file.begin(), std::ranges::mismatch(file, program).in1);
      best_first.insert({{has_call(root / file, wanted), shared, file == ending}, file});
    }
  }
  const bool is_clear = !best_first.empty() && best_first.count(best_first.begin()->first) == 1;
  return is_clear ? best_first.begin()->second : fs::path(*wanted.file);
}

/// For a program that was built in another checkout: the file whose whole path is its ending.
fs::path choose_moved(const fs::path& root, const std::vector<fs::path>& files,
                      const SourceLine& wanted) {
  const std::string path = fs::path(*wanted.file).lexically_normal();
  std::string best;
  for (const fs::path& file : files) {
    if (file.string().size() > best.size() && path.ends_with('/' + file.string()) &&
        has_call(root / file, wanted)) {
      best = file;
    }
  }
  return best.empty() ? *wanted.file : best;
}

std::vector<SourceLine> source_lines(std::vector<ReportedFinding>& findings) {
  std::vector<SourceLine> lines;
  for (ReportedFinding& reported : findings) {
    Finding& finding = reported.finding;
    lines.push_back({&finding.file, finding.line, finding.api.substr(finding.api.rfind(':') + 1)});
    if (finding.callers) {
      for (CodePlace& caller : *finding.callers) {
        lines.push_back({&caller.file, caller.line});
      }
    }
  }
  return lines;
}

}  // namespace

void place_in_repository(Results& results) {
  const fs::path root = repository_root();
  std::vector<SourceLine> sought;
  for (const SourceLine& source : source_lines(results.findings)) {
    const fs::path file = *source.file;
    std::error_code unreadable;
    if (const auto inside = file.is_absolute() ? path_inside(root, file) : std::nullopt) {
      *source.file = *inside;
    } else if (!file.empty() && (file.is_relative() || !fs::exists(file, unreadable))) {
      sought.push_back(source);
    }
  }
  const bool has_program = results.check && !results.check->program.empty();
  const fs::path program =
      (fs::current_path() / (has_program ? results.check->program.front() : ""))
          .lexically_normal()
          .lexically_relative(root);
  Namesakes namesakes = find_namesakes(root, sought);
  for (const SourceLine& source : sought) {
    const fs::path file = *source.file;
    const std::vector<fs::path>& files = namesakes[file.filename()];
    *source.file = file.is_relative() ? choose(root, files, source, program)
                                      : choose_moved(root, files, source);
  }
}

}  // namespace cubscope
