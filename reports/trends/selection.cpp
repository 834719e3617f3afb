#include "reports/trends/selection.hpp"

#include <fmt/format.h>

#include <map>

#include "core/usage_error.hpp"
#include "reports/model/name_pattern.hpp"
#include "reports/trends/site_totals.hpp"

namespace cubscope {
namespace {

/// A pasted name that ends in "k:1" must not come to mean "k:16" in a run that lacks it.
std::string with_whole_value(const std::string& pattern) {
  static const std::regex ends_in_value(R"(/\w+:[\w.-]*\w$)");
  return pattern.size() < max_pattern_length && std::regex_search(pattern, ends_in_value)
             ? pattern + "(/|$)"
             : pattern;
}

}  // namespace

std::vector<std::string> accept_matching(const std::vector<Sides*>& pairs,
                                         const std::vector<AcceptPattern>& patterns) {
  // A site that was renamed goes by either name, and by both as they are shown.
  std::map<std::string, std::vector<Sides*>> by_name;
  // NOLINTNEXTLINE(misc-const-correctness): it is kept, to be marked.
  for (Sides* sides : pairs) {
    by_name[sides->name()].push_back(sides);
    if (sides->name() != sides->entry().name) {
      by_name[sides->base->name].push_back(sides);
      by_name[sides->latest->name].push_back(sides);
    }
  }
  std::vector<std::string> unmatched;
  for (const auto& [text, source] : patterns) {
    std::vector<Sides*> matches;
    if (const auto named = by_name.find(text); named != by_name.end()) {
      matches = named->second;
    } else {
      const std::regex pattern = compile_pattern(source, with_whole_value(text));
      for (const auto& [name, of_name] : by_name) {
        if (std::regex_search(name, pattern)) {
          matches.insert(matches.end(), of_name.begin(), of_name.end());
        }
      }
    }
    for (Sides* sides : matches) {
      sides->is_accepted = true;
    }
    if (matches.empty()) {
      unmatched.push_back(text);
    }
  }
  return unmatched;
}

void keep_matching(const std::vector<Results*>& runs, const std::string& filter) {
  const std::regex pattern = compile_pattern("--filter", filter);
  const auto has_no_match = [&](const std::string& name) {
    return !std::regex_search(name, pattern);
  };
  bool is_any_left = false;
  for (Results* run : runs) {
    std::erase_if(run->entries, [&](const Entry& entry) { return has_no_match(entry.name); });
    if (run->profile) {
      run->profile = without_sites(std::move(*run->profile), has_no_match);
    }
    is_any_left |= !run->entries.empty() || (run->profile && !run->profile->sites.empty());
  }
  if (!is_any_left) {
    throw UsageError(fmt::format("--filter '{}' matches nothing in either run", filter));
  }
}

}  // namespace cubscope
