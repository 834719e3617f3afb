#include "bench/plan/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <functional>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "bench/plan/nearest.hpp"
#include "bench/run/build_info.hpp"
#include "core/usage_error.hpp"
#include "reports/model/name_pattern.hpp"

// Expands a request (a suite, axes, a filter and perhaps the user's keys) into the configurations
// to run, and deals those out to shards.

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
  const Axis* fullest =
      std::ranges::max(axes, {}, [](const Axis* one) { return one->help.size(); });
  throw UsageError(fmt::format(
      "axis {} has no value '{}'; did you mean '{}'? It takes {}: {}", axes.front()->name, typed,
      nearest(typed, {choices.begin(), choices.end()}), fmt::join(choices, ", "), fullest->help));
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

/// Gives `visit` each combination of the axes' values, the last axis changing fastest.
void for_each_workload(const Family& family, const Settings& settings, Params& workload,
                       const std::function<void(const Params&)>& visit) {
  if (workload.values.size() == family.axes.size()) {
    return visit(workload);
  }
  const Axis& axis = family.axes[workload.values.size()];
  for (const std::string& value :
       settings.contains(axis.name) ? settings.at(axis.name) : std::vector{axis.default_value}) {
    workload.values.push_back({axis.name, axis.canonical(value)});
    for_each_workload(family, settings, workload, visit);
    workload.values.pop_back();
  }
}

Objection why_invalid(const Family& family, const Params& params) {
  for (const Axis& axis : family.axes) {
    const Parameter parameter{axis.name, params.text(axis.name)};
    if (const Objection objection = axis.objection_to(parameter.value);
        objection && parameter != given_keys_parameter() &&
        parameter != given_segments_parameter()) {
      return fmt::format("in {}, {}", family.name, *objection);
    }
  }
  return family.nonsense ? family.nonsense(params) : std::nullopt;
}

Objection fit_to_keys(const Family& family, Params& params, const KeyList& keys) {
  const std::size_t rows =
      family.find_axis("rows") != nullptr ? std::max<std::size_t>(params.count("rows"), 1) : 1;
  if (family.find_axis("dist") == nullptr && !params.has_given_keys()) {
    params.values.push_back(given_keys_parameter());
  }
  for (auto& [axis, value] : params.values) {
    if (axis == "type") {
      value = name_of(keys.type);
    } else if (axis == "n") {
      value = fmt::to_string(keys.size() / rows);
    } else if (axis == "dist") {
      value = given_keys_parameter().value;
    } else if (axis == "segments" && !keys.segment_lengths.empty()) {
      value = given_segments_parameter().value;
    }
  }
  return keys.size() % rows == 0
             ? std::nullopt
             : Objection(fmt::format("{} keys do not make {} equal rows", keys.size(), rows));
}

/// Collects the configurations that pass the filter.
class Planner {
 public:
  explicit Planner(const Request& request)
      : request_(request), filter_(compile_pattern("--filter", request.filter)) {}

  [[nodiscard]] bool empty() const { return plan_.empty(); }

  void add(const Family& family, const Sweeps& sweeps, const Settings& overrides) {
    std::set<std::string> seen;
    for (const std::string& sweep : sweeps) {
      Settings settings = overrides;
      settings.merge(parse_sweep(family, sweep));
      count_candidates(family, settings);
      Params workload;
      for_each_workload(family, settings, workload, [&](const Params& params) {
        if (seen.insert(workload_name(params.values)).second) {
          for (const Variant* variant : family.variants_for(params)) {
            consider(configure(family, *variant, params, request_.keys));
          }
        }
      });
    }
  }

  Plan finish() && {
    if (plan_.empty()) {
      throw UsageError(fmt::format(
          "--filter '{}' matches nothing in the {} suite{}", request_.filter,
          name_of(request_.suite),
          rejected_.empty()
              ? ""
              : fmt::format("; the nearest name is\n  {}\nFor other values, use --axis or --suite",
                            nearest_containing(request_.filter, rejected_))));
    }
    return std::move(plan_);
  }

 private:
  void count_candidates(const Family& family, const Settings& settings) {
    auto count = static_cast<double>(family.variants.size());
    for (const Axis& axis : family.axes) {
      count *=
          settings.contains(axis.name) ? static_cast<double>(settings.at(axis.name).size()) : 1;
    }
    candidates_ += count;
    if (candidates_ > max_unfiltered_configurations) {
      throw UsageError(
          fmt::format("these axes make more than {} configurations to filter; give fewer values",
                      max_unfiltered_configurations));
    }
  }

  void consider(Configuration configuration) {
    if (request_.filter.empty() || std::regex_search(configuration.name, filter_)) {
      plan_.push_back(std::move(configuration));
    } else if (rejected_.size() < max_configurations) {
      rejected_.push_back(std::move(configuration.name));
    }
    if (plan_.size() > max_configurations) {
      throw UsageError(fmt::format(
          "there are more than {} configurations to run; give fewer values, or a narrower --filter",
          max_configurations));
    }
  }

  const Request& request_;
  std::regex filter_;
  Plan plan_;
  std::vector<std::string> rejected_;
  double candidates_ = 0;
};

void add_families_for_keys(Planner& planner, const Registry& registry, const Request& request,
                           Settings overrides) {
  for (const auto& [axis, values] : overrides) {
    if (is_decided_by_keys(axis)) {
      throw UsageError(fmt::format("--input decides the axis {}, so --axis cannot{}", axis,
                                   axis == "type" ? "; use --type" : ""));
    }
  }
  overrides.try_emplace("rows", std::vector{fmt::to_string(request.keys->rows)});
  for (const auto& [name, family] : registry.families()) {
    planner.add(family, family.on_input, overrides);
  }
  // The other families take the keys only when asked for, as when a shrunk input is run again.
  if (planner.empty()) {
    for (const auto& [name, family] : registry.families()) {
      planner.add(family, family.on_input.empty() ? Sweeps{""} : Sweeps{}, overrides);
    }
  }
}

void mark_known_bugs(Plan& plan, const Registry& registry) {
  const std::string version = cub_version();
  for (const KnownBug& bug : registry.known_bugs()) {
    if (strverscmp(bug.versions[0].c_str(), version.c_str()) <= 0 &&
        strverscmp(version.c_str(), bug.versions[1].c_str()) <= 0) {
      const std::regex names(bug.names);
      for (Configuration& one : plan) {
        one.known_bug = std::regex_search(one.name, names) ? &bug : one.known_bug;
      }
    }
  }
}

std::string workload_of(const Configuration& configuration) {
  return configuration.family->name + '/' + workload_name(configuration.params.values);
}

/// 0 unless all of `text` is a number.
int number_in(std::string_view text) {
  int number = 0;
  const auto* end = std::to_address(text.end());
  return std::from_chars(std::to_address(text.begin()), end, number).ptr == end ? number : 0;
}

}  // namespace

Objection Configuration::objection() const {
  for (const Objector& declines :
       {family->declines, variant->declines,
        variant->is_compiled_on_demand ? nullptr : family->beyond_build}) {
    if (Objection found = invalid || !declines ? invalid : declines(params)) {
      return found;
    }
  }
  return std::nullopt;
}

Work Configuration::work(const Workspace* workspace) const {
  if (variant->floor) {
    return variant->floor(params);
  }
  Work least = family->least_work(params);
  if (!family->work && workspace != nullptr) {
    const std::size_t read = workspace->input_bytes();
    const std::size_t written = workspace->output_bytes();
    least.bytes = static_cast<double>(read + written);
    least.ceiling = written < read / 4 ? Ceiling::read : Ceiling::copy;
  }
  return least;
}

Configuration configure(const Family& family, const Variant& variant, Params params,
                        std::shared_ptr<const KeyList> keys) {
  Objection invalid = keys ? fit_to_keys(family, params, *keys) : std::nullopt;
  invalid = invalid ? invalid : why_invalid(family, params);
  std::string name = concat(family.name, '/', variant.name, '/', workload_name(params.values));
  return {&family, &variant, std::move(params), std::move(name), invalid, std::move(keys)};
}

Entry Configuration::entry(Status status, std::string reason) const {
  return {.name = name,
          .family = family->name,
          .variant = variant->name,
          .params = params.values,
          .status = status,
          .reason = std::move(reason),
          .api = variant->api};
}

Plan keep_matching(Plan plan, const std::string& filter) {
  const std::regex pattern = compile_pattern("--filter", filter);
  std::erase_if(plan,
                [&](const Configuration& one) { return !std::regex_search(one.name, pattern); });
  if (plan.empty()) {
    throw UsageError(fmt::format("--filter '{}' matches nothing", filter));
  }
  return plan;
}

Plan make_plan(const Registry& registry, const Request& request) {
  if (registry.families().empty()) {
    throw UsageError("this build has no benchmarks; `tools/setup quick` adds them");
  }
  const Settings overrides = parse_overrides(registry, request.axes);
  Planner planner(request);
  if (request.keys) {
    add_families_for_keys(planner, registry, request, overrides);
  } else {
    for (const auto& [name, family] : registry.families()) {
      planner.add(family, family.suites[request.suite], overrides);
    }
  }
  Plan plan = std::move(planner).finish();
  mark_known_bugs(plan, registry);
  if (std::ranges::all_of(plan, &Objection::has_value, &Configuration::invalid)) {
    throw UsageError(fmt::format("nothing is left to run: {} ({})",
                                 plan.front().invalid.value_or(""), plan.front().name));
  }
  return plan;
}

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Shard shard{number_in(text.substr(0, slash)), number_in(text.substr(slash + 1))};
  if (slash == std::string_view::npos || shard.index < 1 || shard.index > shard.count) {
    throw UsageError(
        fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'", text));
  }
  return shard;
}

Plan take_shard(Plan plan, Shard shard) {
  std::set<std::pair<double, std::string>, std::greater<>> largest_first;
  for (const Configuration& one : plan) {
    largest_first.emplace(one.invalid ? 0 : one.family->least_work(one.params).bytes,
                          workload_of(one));
  }
  // Dealt forwards and then backwards, so that no shard always gets the larger.
  const auto count = static_cast<std::size_t>(shard.count);
  std::set<std::string> taken;
  std::size_t turn = 0;
  for (const auto& [bytes, workload] : largest_first) {
    const std::size_t place = turn++ % (2 * count);
    if (std::cmp_equal(place < count ? place + 1 : (2 * count) - place, shard.index)) {
      taken.insert(workload);
    }
  }
  std::erase_if(plan, [&](const Configuration& one) { return !taken.contains(workload_of(one)); });
  return plan;
}

}  // namespace cubscope
