#include "reports/model/programs.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

// Gives the benchmarks of other harnesses unique names, where several programs share one.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

fs::path path_of(const NamedResults& part) {
  const Context& context = part.results.context;
  return context.origin == Origin::cubscope ? "" : fs::path(context.executable).lexically_normal();
}

/// As many of the last parts of its path as set it apart from the group's other programs.
std::string label_of(const NamedResults& part, const std::vector<NamedResults>& group) {
  const fs::path path = '/' + path_of(part).string();
  std::string label = path.filename();
  const auto is_namesake = [&](const NamedResults& other) {
    const std::string other_path = '/' + path_of(other).string();
    // A relative path and an absolute one may well be the same program.
    return other_path.ends_with('/' + label) && !other_path.ends_with(path.string()) &&
           !path.string().ends_with(other_path);
  };
  for (fs::path folder = path.parent_path();
       folder.has_filename() && std::ranges::any_of(group, is_namesake);
       folder = folder.parent_path()) {
    label = qualified(folder.filename(), label);
  }
  return label;
}

}  // namespace

std::string program_of(const Context& context) {
  return context.origin == Origin::cubscope ? "" : fs::path(context.executable).filename();
}

std::string qualified(const std::string& program, const std::string& name) {
  return program.empty() ? name : program + '/' + name;
}

void tell_programs_apart(std::vector<std::vector<NamedResults>>& groups) {
  std::map<const NamedResults*, std::string> labels;
  std::set<std::string> shared;
  for (const std::vector<NamedResults>& group : groups) {
    std::map<std::string, std::string> owners;
    for (const NamedResults& part : group) {
      const std::string& label = labels[&part] = path_of(part).empty() ? "" : label_of(part, group);
      for (const Entry& entry : part.results.entries) {
        if (owners.try_emplace(entry.family, label).first->second != label) {
          shared.insert(entry.family);
        }
      }
    }
  }
  for (std::vector<NamedResults>& group : groups) {
    for (NamedResults& part : group) {
      for (Entry& entry : part.results.entries) {
        if (shared.contains(entry.family)) {
          entry.name = qualified(labels[&part], entry.name);
          entry.family = qualified(labels[&part], entry.family);
        }
      }
    }
  }
}

}  // namespace cubscope
