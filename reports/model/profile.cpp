#include "reports/model/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/model/checks.hpp"
#include "reports/model/statistics.hpp"
#include "reports/model/units.hpp"

// Describes a profile and its sites, and pools the rounds of several.

namespace cubscope {
namespace {

std::string short_count(std::uint64_t count) {
  const auto number = static_cast<double>(count);
  if (count >= 1'000'000'000) {
    return fmt::format("{:.1f}G", number / 1e9);
  }
  return count >= 1'000'000 ? fmt::format("{:.1f}M", number / 1e6) : fmt::to_string(count);
}

std::string describe_range(CountRange range) {
  const std::string least = short_count(range.least);
  const std::string most = short_count(range.most);
  return least == most ? most : concat(least, " to ", most);
}

}  // namespace

std::optional<double> Site::call_us() const {
  return rounds.empty() ? std::nullopt : std::optional(median(rounds));
}

std::string Site::describe_call() const {
  return is_backward == true ? api + " in a backward pass" : api;
}

std::string Site::describe_operands() const {
  std::vector<std::string> parts;
  if (key_type) {
    parts.push_back(value_type ? concat(*key_type, " -> ", *value_type) : *key_type);
  }
  if (rows && row_length) {
    const auto describe = [](CountRange range) {
      return range.least == range.most ? concat(range.most)
                                       : concat('(', range.least, " to ", range.most, ')');
    };
    parts.push_back(concat(describe(*rows), " x ", describe(*row_length)));
  } else if (items) {
    parts.push_back("n = " + describe_range(*items));
  }
  if (k) {
    parts.push_back("k = " + describe_range(*k));
  }
  if (segments) {
    parts.push_back(describe_range(*segments) + " segments");
  }
  if (begin_bit && end_bit) {
    parts.push_back(concat("bits ", *begin_bit, '-', *end_bit));
  }
  return parts.empty() ? "arguments not read" : fmt::to_string(fmt::join(parts, ", "));
}

std::string Profile::headline() const {
  double in_sites = 0;
  bool has_torchs = false;
  for (const Site& site : sites) {
    in_sites += site.gpu_us;
    has_torchs |= site.rows.has_value();
  }
  return fmt::format("{}: {} of {} of GPU time ({:.0f}%), at {}",
                     has_torchs ? "CUB, Thrust, and PyTorch's sorts and top-k" : "CUB and Thrust",
                     format_time(in_sites), format_time(gpu_us),
                     gpu_us > 0 ? 100 * in_sites / gpu_us : 0, counted(sites.size(), "site"));
}

std::string Profile::describe_saving(const Advice& advice) const {
  if (advice.saves_host_time) {
    return fmt::format("saves the host {} of allocating", format_time(advice.saved_us));
  }
  const double per_cent = gpu_us > 0 ? 100 * advice.saved_us / gpu_us : 0;
  return fmt::format("saves {:.{}f}% of the program's GPU time{}", per_cent, per_cent < 3 ? 1 : 0,
                     advice.is_for_this_data() ? ", and rests on this run's data" : "");
}

std::size_t Profile::round_count() const {
  std::size_t count = 1;
  for (const Site& site : sites) {
    count = std::max(count, site.totals.size());
  }
  return count;
}

void Profile::add_rounds(const Profile& more) {
  const std::size_t earlier = round_count();
  const std::size_t all = earlier + more.round_count();
  const double weight = static_cast<double>(earlier) / static_cast<double>(all);
  for (Site& site : sites) {
    site.totals.resize(all);
    if (site.allocating_us) {
      *site.allocating_us *= weight;
    }
  }
  for (const Site& site : more.sites) {
    auto same = std::ranges::find(sites, site.id, &Site::id);
    if (same == sites.end()) {
      same = sites.insert(same, site);
      same->totals.assign(all, 0);
      same->allocating_us.reset();
    } else {
      same->rounds.insert(same->rounds.end(), site.rounds.begin(), site.rounds.end());
    }
    std::ranges::copy(site.totals, same->totals.begin() + static_cast<std::ptrdiff_t>(earlier));
    if (site.allocating_us) {
      same->allocating_us = same->allocating_us.value_or(0) + ((1 - weight) * *site.allocating_us);
    }
  }
  for (const std::string& gap : more.gaps) {
    if (std::ranges::count(gaps, gap) == 0) {
      gaps.push_back(gap);
    }
  }
  obstacle = obstacle ? obstacle : more.obstacle;
}

}  // namespace cubscope
