#include "checker/rules/site_advice.hpp"

#include "probe/advice.hpp"

namespace cubscope {
namespace {

bool is_known(const SiteHistory& site) { return site.surveyed == site.calls && site.type; }

std::string arguments_for(BitRange range) {
  return concat("pass begin_bit = ", range.begin, " and end_bit = ", range.end);
}

std::string in_calls(const SiteHistory& site) {
  return site.calls == 1 ? "" : concat("in all ", site.calls, " calls, ");
}

}  // namespace

std::string advise_wider_range(const SiteHistory& site) {
  constexpr const char* counting = "; bits count from 0 and end_bit is exclusive.";
  if (!is_known(site)) {
    return concat("sort on every bit in which the keys of any call can differ", counting);
  }
  return concat(in_calls(site), arguments_for(tight_range(site.needed_bits)), counting);
}

std::optional<Finding> advise_narrower_range(const SiteHistory& site, std::string_view api) {
  if (!is_known(site) || !site.given || !site.any_is_large) {
    return std::nullopt;
  }
  CallSpec spec;
  spec.key = site.type;
  spec.bits = site.given;
  spec.needed_bits = site.needed_bits;
  // A range that leaves out bits has a finding of its own, which asks for a wider one.
  const std::optional<BitRange> tight = omits_needed_bits(spec) ? std::nullopt : fewer_bits(spec);
  if (!tight) {
    return std::nullopt;
  }
  const int passes = radix_passes(*site.given);
  const int saved = passes - radix_passes(*tight);
  const bool skips_by_itself = !api.starts_with("DeviceSegmented") && suits_own_sorts(spec) &&
                               own_sort_passes(tight->mask()) < passes;
  return make_finding(
      Rule::slow_shape,
      concat(in_calls(site), "the keys differ only in bits ", to_string(*tight), " of ",
             to_string(*site.given), ", so ", saved, " of ", passes, " passes change nothing."),
      concat("if that always holds, ",
             api.starts_with("thrust::")
                 ? "use a narrower type of key; or, since Thrust takes no range, call "
                   "cub::DeviceRadixSort and "
                 : "",
             arguments_for(*tight), '.',
             skips_by_itself
                 ? " cubscope::DeviceSort skips such passes by itself, whatever the keys."
                 : ""),
      Severity::note);
}

std::optional<Finding> advise_allocator(std::uint64_t allocating_calls) {
  constexpr std::uint64_t many = 50;
  if (allocating_calls < many) {
    return std::nullopt;
  }
  return make_note(
      Rule::slow_shape,
      concat(allocating_calls,
             " calls have each allocated scratch with cudaMalloc and freed it, which waits for the "
             "whole device and can take longer than the work."),
      "pass thrust::cuda::par(allocator) with one that keeps its blocks, such as a "
      "thrust::mr::disjoint_unsynchronized_pool_resource; or call CUB with scratch that you keep.");
}

}  // namespace cubscope
