#include "bench/plan/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "bench/plan/nearest.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

/// Typed values by axis name.
using Settings = std::map<std::string, std::vector<std::string>>;

void add_setting(Settings& settings, const AxisSetting& setting) {
  std::vector<std::string>& values = settings[setting.name];
  values.insert(values.end(), setting.values.begin(), setting.values.end());
}

/// One family that takes the value is enough: in the others its workloads are skipped.
void check_value(const std::vector<const Axis*>& axes, const std::string& typed) {
  std::set<std::string> choices;
  std::string objection;
  for (const Axis* axis : axes) {
    const Objection found = axis->objection_to(axis->canonical(typed));
    if (!found) {
      return;
    }
    objection = *found;
    choices.insert(axis->choices.begin(), axis->choices.end());
  }
  if (choices.empty()) {
    throw UsageError(fmt::format("{}, not {}", objection, typed));
  }
  throw UsageError(fmt::format("axis {} has no value '{}'; did you mean '{}'? It takes {}: {}",
                               axes.front()->name, typed,
                               nearest(typed, {choices.begin(), choices.end()}),
                               fmt::join(choices, ", "), axes.front()->help));
}

Settings parse_overrides(const Registry& registry, const std::vector<std::string>& texts) {
  std::map<std::string, std::vector<const Axis*>> axes;
  std::vector<std::string> names;
  for (const auto& [family_name, family] : registry.families()) {
    for (const Axis& axis : family.axes) {
      if (!axes.contains(axis.name)) {
        names.push_back(axis.name);
      }
      axes[axis.name].push_back(&axis);
    }
  }
  Settings overrides;
  for (const std::string& text : texts) {
    const AxisSetting setting = parse_axis_setting(text);
    if (!axes.contains(setting.name)) {
      throw UsageError(fmt::format("unknown axis '{}'; did you mean '{}'? The axes are {}",
                                   setting.name, nearest(setting.name, names),
                                   fmt::join(names, ", ")));
    }
    for (const std::string& value : setting.values) {
      check_value(axes.at(setting.name), value);
    }
    add_setting(overrides, setting);
  }
  return overrides;
}

Settings parse_sweep(const Family& family, const std::string& sweep) {
  Settings settings;
  std::istringstream words(sweep);
  for (std::string word; words >> word;) {
    const AxisSetting setting = parse_axis_setting(word);
    if (family.find_axis(setting.name) == nullptr) {
      throw std::logic_error(
          fmt::format("a suite of {} sets the unknown axis {}", family.name, setting.name));
    }
    add_setting(settings, setting);
  }
  return settings;
}

void check_size(std::size_t configurations) {
  if (configurations > max_configurations) {
    throw UsageError(fmt::format("these axes make more than {} configurations; give fewer values",
                                 max_configurations));
  }
}

std::vector<Params> combinations(const Family& family, const Settings& settings) {
  std::vector<Params> workloads{Params{}};
  for (const Axis& axis : family.axes) {
    const std::vector<std::string> values =
        settings.contains(axis.name) ? settings.at(axis.name) : std::vector{axis.default_value};
    check_size(workloads.size() * values.size());
    std::vector<Params> extended;
    for (const Params& workload : workloads) {
      for (const std::string& value : values) {
        extended.emplace_back(workload).values.push_back({axis.name, axis.canonical(value)});
      }
    }
    workloads = std::move(extended);
  }
  return workloads;
}

Objection find_nonsense(const Family& family, const Params& params) {
  for (const Axis& axis : family.axes) {
    if (const Objection objection = axis.objection_to(params.text(axis.name))) {
      return fmt::format("in {}, {}", family.name, *objection);
    }
  }
  return family.nonsense ? family.nonsense(params) : std::nullopt;
}

void add_family(Plan& plan, const Family& family, Suite suite, const Settings& overrides) {
  std::set<std::string> seen;
  for (const std::string& sweep : family.suites[suite]) {
    Settings settings = overrides;
    settings.merge(parse_sweep(family, sweep));
    for (const Params& params : combinations(family, settings)) {
      const std::string workload = workload_name(params.values);
      if (!seen.insert(workload).second) {
        continue;
      }
      for (const auto& [variant_name, variant] : family.variants) {
        plan.push_back({&family, &variant, params,
                        fmt::format("{}/{}/{}", family.name, variant_name, workload),
                        find_nonsense(family, params)});
      }
      check_size(plan.size());
    }
  }
}

std::regex compile_filter(const std::string& filter) {
  if (filter.size() > max_filter_length) {
    throw UsageError(fmt::format("--filter is longer than {} characters", max_filter_length));
  }
  try {
    // libstdc++'s flag for a matcher that cannot take exponential time.
    return std::regex(
        filter, std::regex::ECMAScript | std::regex::icase | std::regex_constants::__polynomial);
  } catch (const std::regex_error& error) {
    throw UsageError(
        fmt::format("--filter '{}' is not a regular expression: {}", filter, error.what()));
  }
}

void apply_filter(Plan& plan, const Request& request) {
  const std::regex pattern = compile_filter(request.filter);
  std::vector<std::string> rejected;
  std::erase_if(plan, [&](const Configuration& configuration) {
    const bool matches = std::regex_search(configuration.name, pattern);
    if (!matches) {
      rejected.push_back(configuration.name);
    }
    return !matches;
  });
  if (plan.empty()) {
    throw UsageError(fmt::format(
        "--filter '{}' matches nothing in the {} suite{}", request.filter, name_of(request.suite),
        rejected.empty()
            ? ""
            : fmt::format("; the nearest name is\n  {}\nFor other values, use --axis or --suite",
                          nearest_containing(request.filter, rejected))));
  }
}

}  // namespace

Entry Configuration::entry(Status status, std::string reason) const {
  return {name, family->name, variant->name, params.values, status, std::move(reason)};
}

Plan make_plan(const Registry& registry, const Request& request) {
  const Settings overrides = parse_overrides(registry, request.axes);
  Plan plan;
  for (const auto& [name, family] : registry.families()) {
    add_family(plan, family, request.suite, overrides);
  }
  apply_filter(plan, request);
  if (std::ranges::all_of(plan, &Objection::has_value, &Configuration::nonsense)) {
    throw UsageError(fmt::format("nothing is left to run: {} ({})",
                                 plan.front().nonsense.value_or(""), plan.front().name));
  }
  return plan;
}

}  // namespace cubscope
