#include "reports/pages/profile_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "reports/charts/charts.hpp"
#include "reports/model/units.hpp"

// A report's part on a profile: where the time goes, and what each change saves.

namespace cubscope {
namespace {

constexpr std::size_t most_bars = 20;

std::string place_with_caller(const Site& site) {
  return site.place.describe() +
         (site.callers.empty() ? "" : ", from " + site.callers.front().describe());
}

void add_chart(Gallery& gallery, std::string caption, BarChart chart) {
  std::ranges::stable_sort(chart.bars, std::greater(), &Bar::value);
  chart.bars.resize(std::min(chart.bars.size(), most_bars));
  if (!chart.bars.empty()) {
    gallery.figures.push_back({std::move(caption), draw(chart)});
  }
}

void add_sites(std::vector<Block>& blocks, const Layer& layer, const Profile& profile) {
  BarChart chart{"share of the program's GPU time (%)"};
  Table table{{{"share", true},
               {"site"},
               {"call"},
               {"operands"},
               {"calls", true},
               {"a call", true},
               {"of ceiling", true},
               {"allocating", true},
               {"waiting", true}}};
  Table kernels{{{"time", true}, {"site"}, {"kernel"}, {"launches", true}},
                {},
                layer.qualify("The kernels of each site")};
  double rest = 1;
  for (const Site& site : profile.sites) {
    const std::string share = fmt::format("{:.1f}%", 100 * site.share);
    chart.bars.push_back({concat(site.place.describe(), "  ", site.api), 100 * site.share, share});
    rest -= site.share;
    table.rows.push_back({share, layer.qualify(place_with_caller(site)), site.describe_call(),
                          site.describe_operands(), fmt::to_string(site.calls),
                          time_if_any(site.call_us()), format_share(site.bandwidth_share),
                          time_if_any(site.allocating_us), time_if_any(site.waiting_us)});
    for (const SiteKernel& kernel : site.kernels) {
      kernels.rows.push_back({format_time(kernel.gpu_us), place_with_caller(site), kernel.name,
                              fmt::to_string(kernel.launches)});
    }
  }
  for (const SiteKernel& kernel : profile.other_kernels.value_or(std::vector<SiteKernel>())) {
    kernels.rows.push_back(
        {format_time(kernel.gpu_us), "none", kernel.name, fmt::to_string(kernel.launches)});
  }
  if (!profile.sites.empty() && rest > 0.0005) {
    chart.bars.push_back({"all other kernels", 100 * rest, fmt::format("{:.1f}%", 100 * rest), 7});
  }
  Gallery gallery;
  add_chart(gallery, layer.qualify(profile.program), std::move(chart));
  add_blocks(blocks, std::move(gallery));
  add_blocks(blocks, std::move(table));
  add_blocks(blocks, std::move(kernels));
}

/// A cell cannot hold several lines, so those go into a listing, which the cell names.
std::string cell_for_code(const std::string& code, std::vector<Listing>& listings) {
  std::vector<std::string> lines;
  boost::split(lines, code, [](char c) { return c == '\n'; });
  if (lines.size() == 1) {
    return code;
  }
  if (const auto same = std::ranges::find(listings, lines, &Listing::lines);
      same != listings.end()) {
    return same->caption;
  }
  listings.push_back({fmt::format("Listing {}", listings.size() + 1), std::move(lines)});
  return listings.back().caption;
}

void add_advice(std::vector<Block>& blocks, const Layer& layer, const Profile& profile) {
  BarChart chart{"time saved in the whole program (ms)"};
  Table table{{{"before", true}, {"after", true}, {"site"}, {"change"}, {"code"}, {"effect"}}};
  Table notes{{{"share", true}, {"site"}, {"note"}}};
  std::vector<Listing> listings;
  for (const Site& site : profile.sites) {
    for (const Advice& advice : site.advice) {
      chart.bars.push_back(
          {concat(site.place.describe(), "  ", advice.change), advice.saved_us / 1e3,
           format_time(advice.saved_us) + (advice.saves_host_time ? " on the host" : ""),
           advice.saves_host_time ? 1U : 2U});
      table.rows.push_back({format_time(advice.before_us), format_time(advice.after_us),
                            layer.qualify(place_with_caller(site)), advice.change,
                            cell_for_code(advice.code, listings), profile.describe_saving(advice)});
    }
    for (const std::string& note : site.notes) {
      notes.rows.push_back(
          {fmt::format("{:.1f}%", 100 * site.share), layer.qualify(place_with_caller(site)), note});
    }
  }
  Gallery gallery{.note = "The changes at one site are alternatives: their savings do not add up."};
  add_chart(gallery, layer.qualify(profile.program), std::move(chart));
  add_blocks(blocks, std::move(gallery));
  add_blocks(blocks, std::move(table));
  std::ranges::move(listings, std::back_inserter(blocks));
  add_blocks(blocks, std::move(notes));
}

std::vector<Block> of_each_profile(const Overlay& overlay, auto add) {
  std::vector<Block> blocks;
  for (const Layer& layer : overlay) {
    if (const std::optional<Profile>& profile = layer.results().profile) {
      add(blocks, layer, *profile);
    }
  }
  return blocks;
}

}  // namespace

std::vector<Text> profile_conclusions(const Layer& layer) {
  const std::optional<Profile>& profile = layer.results().profile;
  if (!profile) {
    return {};
  }
  std::vector<Text> conclusions;
  if (profile->obstacle) {
    conclusions.emplace_back(fmt::format("No profile: {}.", *profile->obstacle), Tone::bad);
  }
  if (!profile->sites.empty()) {
    conclusions.emplace_back(
        fmt::format("{}. These times of {} were observed, and its results not validated.",
                    profile->headline(), profile->program));
  }
  for (const Site& site : profile->sites) {
    if (!site.advice.empty()) {
      conclusions.emplace_back(
          fmt::format("At {}, {}: that {}.", site.place.describe(), site.advice.front().change,
                      profile->describe_saving(site.advice.front())),
          Tone::good);
    }
  }
  for (const std::string& gap : profile->gaps) {
    conclusions.emplace_back("Note: " + gap, Tone::doubtful);
  }
  return conclusions;
}

std::vector<Block> site_blocks(const Overlay& overlay) {
  return of_each_profile(overlay, add_sites);
}

std::vector<Block> advice_blocks(const Overlay& overlay) {
  return of_each_profile(overlay, add_advice);
}

}  // namespace cubscope
