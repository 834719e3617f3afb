#include "probe/kernel_names.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "core/text.hpp"

namespace cubscope {
std::vector<std::string_view> name_parts(std::string_view symbol) {
  std::vector<std::string_view> parts;
  const std::size_t start = symbol.find("_ZN");
  for (symbol.remove_prefix(start == std::string_view::npos ? symbol.size() : start + 3);;) {
    // An L marks a static function, and a K a constant one.
    symbol.remove_prefix(symbol.starts_with('L') || symbol.starts_with('K') ? 1 : 0);
    std::size_t length = 0;
    const char* name = std::from_chars(symbol.begin(), symbol.end(), length).ptr;
    const auto digits = static_cast<std::size_t>(name - symbol.begin());
    if (length == 0 || length > symbol.size() - digits) {
      return parts;
    }
    parts.emplace_back(name, length);
    symbol.remove_prefix(digits + length);
  }
}

std::optional<std::string> library_kernel_name(std::string_view symbol) {
  const std::vector<std::string_view> parts = name_parts(symbol);
  const auto library = std::ranges::find_if(
      parts, [](std::string_view part) { return part == "cub" || part == "thrust"; });
  if (parts.end() - library < 2) {
    return std::nullopt;
  }
  // A name such as static_kernel says little without its namespace.
  const std::string_view scope = parts.end()[-2];
  const bool needs_scope = parts.back().ends_with("_kernel") && parts.end() - library > 3;
  const bool is_for_thrust = *library == "cub" && symbol.find("6thrust") != std::string_view::npos;
  return concat(*library, "::", needs_scope ? scope : "", needs_scope ? "::" : "", parts.back(),
                is_for_thrust ? " for Thrust" : "");
}

std::string short_kernel_name(std::string_view symbol) {
  // A function outside any namespace has no N.
  const bool is_global = symbol.starts_with("_Z") && !symbol.starts_with("_ZN");
  const std::string nested = is_global ? concat("_ZN", symbol.substr(2)) : std::string(symbol);
  const std::vector<std::string_view> parts = name_parts(nested);
  if (parts.empty()) {
    return std::string(symbol);
  }
  const std::string name = is_global
                               ? std::string(parts.front())
                               : library_kernel_name(symbol).value_or(std::string(parts.back()));
  // CUB's own calls use Thrust's iterators too, so "for Thrust" would mislead.
  return name.substr(0, name.find(' '));
}

}  // namespace cubscope
