#include "checker/runtime/settings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "core/usage_error.hpp"

namespace cubscope {
namespace {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string normal_path(std::string_view path) {
  return std::filesystem::path(path).lexically_normal().string();
}

bool ends_with_parts(const std::string& path, const std::string& end) {
  return path == end || path.ends_with('/' + end);
}

Rule parse_rule(std::string_view name) {
  if (const std::optional<Rule> rule = from_name<Rule>(lower_case(name))) {
    return *rule;
  }
  std::string rules;
  for (const char* rule : EnumNames<Rule>::values) {
    rules += concat(rules.empty() ? "" : ", ", rule);
  }
  throw UsageError(concat("there is no rule '", name, "' to suppress. The rules are ", rules));
}

}  // namespace

Suppression Suppression::parse(std::string_view text) {
  const std::size_t at = text.find('@');
  Suppression suppression{parse_rule(text.substr(0, at))};
  if (at == std::string_view::npos) {
    return suppression;
  }
  std::string_view file = text.substr(at + 1);
  bool well_formed = true;
  if (const std::size_t colon = file.rfind(':'); colon != std::string_view::npos) {
    const char* end = file.data() + file.size();
    const auto [stop, error] = std::from_chars(file.data() + colon + 1, end, suppression.line);
    well_formed = error == std::errc() && stop == end && suppression.line > 0;
    file = file.substr(0, colon);
  }
  if (!well_formed || file.empty() || file.find(separator) != std::string_view::npos) {
    throw UsageError(
        concat("a suppression is RULE, RULE@FILE or RULE@FILE:LINE, not '", text, '\''));
  }
  suppression.file = normal_path(file);
  return suppression;
}

std::vector<Suppression> Suppression::parse_list(const std::string& text) {
  std::vector<Suppression> suppressions;
  std::istringstream list(text);
  for (std::string one; std::getline(list >> std::ws, one, separator);) {
    if (!one.empty()) {
      suppressions.push_back(parse(one));
    }
  }
  return suppressions;
}

bool Suppression::covers(const Finding& finding) const {
  const auto is_at = [&](const std::string& path, int number) {
    // The compiler may have been given more of the path than the user types, or less.
    const std::string compiled = normal_path(path);
    return (line == 0 || number == line) &&
           (file.empty() || ends_with_parts(compiled, file) || ends_with_parts(file, compiled));
  };
  const auto calls = [&](const CodePlace& caller) { return is_at(caller.file, caller.line); };
  // A whole file as a caller would be too much: that of `main` calls everything.
  return finding.rule == rule &&
         (is_at(finding.file, finding.line) ||
          (line != 0 && finding.callers && std::ranges::any_of(*finding.callers, calls)));
}

Settings Settings::from_environment() {
  Settings settings;
  const std::string level = lower_case(variable(variables::level));
  settings.enabled = level != "off";
  if (const std::optional<Level> named = from_name<Level>(level)) {
    settings.level = *named;
  } else if (settings.enabled && !level.empty()) {
    throw UsageError(concat(variables::level, " takes args, data or off, not '", level, '\''));
  }
  settings.suppressions = Suppression::parse_list(variable(variables::suppress));
  return settings;
}

bool Settings::suppresses(const Finding& finding) const {
  return std::ranges::any_of(suppressions,
                             [&](const Suppression& one) { return one.covers(finding); });
}

}  // namespace cubscope
