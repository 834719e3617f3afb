#include "bench/plan/shard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "core/usage_error.hpp"

namespace cubscope {
namespace {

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
    const std::size_t seat = turn++ % (2 * count);
    if (std::cmp_equal(seat < count ? seat + 1 : (2 * count) - seat, shard.index)) {
      taken.insert(workload);
    }
  }
  std::erase_if(plan, [&](const Configuration& one) { return !taken.contains(workload_of(one)); });
  return plan;
}

}  // namespace cubscope
