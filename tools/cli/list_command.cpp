#include "tools/cli/list_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tools/cli/terminal.hpp"

// `cubscope list`: the registry as text or as JSON.

namespace cubscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array suites{Suite::quick, Suite::ci, Suite::full};

const char* runs_on(const Variant& variant) {
  return variant.space == Space::device ? "gpu" : "host";
}

std::string describe_values(const Axis& axis) {
  switch (axis.kind) {
    case Axis::Kind::count:
      return fmt::format("{} or more", axis.min);
    case Axis::Kind::fraction:
      return "0 to 1";
    default:
      return fmt::format("{}", fmt::join(axis.choices, " "));
  }
}

void print_family(const Family& family) {
  terminal::print("{}: {}\n  variants\n", family.name, family.summary);
  for (const auto& [name, variant] : family.variants) {
    terminal::print("    {:<24} {:<5} {}\n", name, runs_on(variant), variant.api);
  }
  terminal::print("  axes\n");
  for (const Axis& axis : family.axes) {
    terminal::print("    {:<12} {} (default {})\n    {:<12} {}\n", axis.name, describe_values(axis),
                    axis.default_value, "", axis.help);
  }
  terminal::print("  suites\n");
  for (const Suite suite : suites) {
    terminal::print("    {:<12} {}\n", name_of(suite),
                    fmt::join(family.suites[suite], "\n                 "));
  }
  terminal::print("\n");
}

Json describe_family(const Family& family) {
  Json description{{"name", family.name}, {"summary", family.summary}};
  for (const auto& [name, variant] : family.variants) {
    description["variants"].push_back(
        {{"name", name}, {"api", variant.api}, {"runs_on", runs_on(variant)}});
  }
  for (const Axis& axis : family.axes) {
    description["axes"].push_back({{"name", axis.name},
                                   {"kind", name_of(axis.kind)},
                                   {"choices", axis.choices},
                                   {"default", axis.default_value},
                                   {"help", axis.help}});
  }
  for (const Suite suite : suites) {
    description["suites"][std::string(name_of(suite))] = family.suites[suite];
  }
  return description;
}

}  // namespace

void list_command(const Registry& registry, bool as_json) {
  if (!as_json) {
    for (const auto& [name, family] : registry.families()) {
      print_family(family);
    }
    return;
  }
  Json document;
  for (const auto& [name, family] : registry.families()) {
    document["families"].push_back(describe_family(family));
  }
  terminal::print_verbatim(document.dump(2) + '\n');
}

}  // namespace cubscope
