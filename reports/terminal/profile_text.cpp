#include "reports/terminal/profile_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <sstream>
#include <utility>

#include "reports/document/escape.hpp"
#include "reports/document/text_table.hpp"
#include "reports/model/checks.hpp"
#include "reports/model/units.hpp"

// What `cubscope profile` prints: the costliest sites, each with its advice.

namespace cubscope {
namespace {

std::string detail(const std::string& words, std::size_t depth = 0) {
  return std::string(9 + (2 * depth), ' ') + printable(words) + '\n';
}

std::string describe_costs(const Site& site) {
  const auto calls = static_cast<double>(std::max<std::uint64_t>(site.calls, 1));
  std::vector<std::string> parts;
  for (const SiteKernel& kernel :
       std::span(site.kernels).first(std::min<std::size_t>(site.kernels.size(), 2))) {
    parts.push_back(fmt::format("{} in {:.3g}x {}", format_time(kernel.gpu_us / calls),
                                static_cast<double>(kernel.launches) / calls,
                                kernel.name.substr(kernel.name.rfind(':') + 1)));
  }
  if (site.bandwidth_share) {
    parts.push_back(format_share(site.bandwidth_share) + " of the bandwidth ceiling");
  }
  std::string text = parts.empty() ? "" : detail(fmt::to_string(fmt::join(parts, "; ")));
  if (site.allocating_us && site.waiting_us) {
    text += detail(fmt::format("the host spends {} a call allocating, and {} waiting",
                               format_time(*site.allocating_us / calls),
                               format_time(*site.waiting_us / calls)));
  }
  return text;
}

/// What goes outside the function is long, and the same for many sites.
std::string code_of(const Advice& advice, std::set<std::string>& definitions) {
  std::string code = advice.code;
  if (const std::size_t blank = code.find("\n\n");
      advice.saves_host_time && blank != std::string::npos &&
      !definitions.insert(code.substr(0, blank)).second) {
    code.replace(0, blank + 1, "// With the definition above.");
  }
  std::string text;
  std::istringstream lines(code);
  for (std::string line; std::getline(lines, line);) {
    text += line.empty() ? "\n" : detail(line, 2);
  }
  return text;
}

std::string grounds_of(const Advice& advice) {
  if (advice.equals) {
    return concat("Measured on your data, and equal to ", *advice.equals, "'s result:");
  }
  return advice.saves_host_time ? "By the program's own times:"
                                : "Measured on your data, with a benchmark of each:";
}

/// The costliest, and one row for the rest, so that the shares add up.
std::vector<TextRow> rows_of_other_kernels(const Profile& profile) {
  constexpr std::size_t most_named = 5;
  std::vector<SiteKernel> kernels = profile.other_kernels.value_or(std::vector<SiteKernel>());
  if (kernels.size() > most_named + 1) {
    SiteKernel rest{concat("of ", kernels.size() - most_named, " more names")};
    for (; kernels.size() > most_named; kernels.pop_back()) {
      rest.launches += kernels.back().launches;
      rest.gpu_us += kernels.back().gpu_us;
    }
    kernels.push_back(rest);
  }
  std::vector<TextRow> rows;
  for (const SiteKernel& kernel : kernels) {
    const auto launches = static_cast<double>(std::max<std::uint64_t>(kernel.launches, 1));
    rows.push_back(
        {fmt::format("{:.0f}%", profile.gpu_us > 0 ? 100 * kernel.gpu_us / profile.gpu_us : 0),
         fmt::to_string(kernel.launches), format_time(kernel.gpu_us / launches),
         "other kernels: " + kernel.name});
  }
  return rows;
}

std::string details_of(const Site& site, const Profile& profile,
                       std::set<std::string>& definitions) {
  std::vector<std::string> callers(site.callers.size());
  std::ranges::transform(site.callers, callers.begin(), &CodePlace::describe);
  std::string text =
      callers.empty() ? "" : detail(fmt::format("from {}", fmt::join(callers, ", from ")));
  text += describe_costs(site);
  for (const std::string& note : site.notes) {
    text += detail(note);
  }
  std::string heading;
  for (const Advice& advice : site.advice) {
    if (const std::string grounds = grounds_of(advice);
        std::exchange(heading, grounds) != grounds) {
      text += detail(grounds);
    }
    text += detail(fmt::format("{}: {} -> {}, {}", advice.change, format_time(advice.before_us),
                               format_time(advice.after_us), profile.describe_saving(advice)),
                   1);
    text += code_of(advice, definitions);
  }
  return text;
}

}  // namespace

std::string render_profile(const Profile& profile) {
  if (profile.sites.empty()) {
    return "";
  }
  constexpr std::size_t most_shown = 20;
  const auto shown = std::span(profile.sites).first(std::min(profile.sites.size(), most_shown));
  std::vector<TextRow> rows{{"share", "calls", "a call", "site"}};
  for (const Site& site : shown) {
    const std::optional<double> time = site.call_us();
    rows.push_back({fmt::format("{:.0f}%", 100 * site.share), fmt::to_string(site.calls),
                    time ? format_time(*time) : "no time",
                    concat(site.place.describe(), "  ", site.describe_call(), "  ",
                           site.describe_operands())});
  }
  TextLayout layout{{{.is_numeric = true}, {.is_numeric = true}, {.is_numeric = true}, {}}};
  const std::vector<TextRow> others = rows_of_other_kernels(profile);
  rows.insert(rows.end(), others.begin(), others.end());
  layout.fit(rows);

  std::string text = profile.headline() + "\n\n" + layout.render(rows.front());
  std::set<std::string> definitions;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    text += layout.render(rows[i + 1]);
    // The small sites would bury the rest.
    text += shown[i].share >= 0.01 || !shown[i].advice.empty()
                ? details_of(shown[i], profile, definitions)
                : "";
  }
  if (shown.size() < profile.sites.size()) {
    text += fmt::format("  and {}, which --out lists\n",
                        counted(profile.sites.size() - shown.size(), "smaller site"));
  }
  for (const TextRow& row : others) {
    text += layout.render(row);
  }
  for (const std::string& gap : profile.gaps) {
    text += printable(gap) + '\n';
  }
  return text;
}

}  // namespace cubscope
