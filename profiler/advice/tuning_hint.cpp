#include "profiler/advice/tuning_hint.hpp"

#include <fmt/format.h>

#include "core/cub_tunings.hpp"
#include "profiler/sites/site_spec.hpp"
#include "reports/document/escape.hpp"

namespace cubscope {

void suggest_tuning(ObservedSite& observed, int number, bool has_workload,
                    const std::optional<std::string>& capture, int architecture) {
  Site& site = observed.site;
  const CallSpec spec = spec_of(observed);
  // Thrust takes no policy, and a short call's time is mostly its launches'.
  constexpr double least_share = 0.05;
  constexpr double least_us = 50;
  constexpr double near_ceiling = 0.8;
  if (spec.language != Language::cpp || spec.library.known() != Library::cub ||
      site.share < least_share || site.call_us() < least_us ||
      site.bandwidth_share > near_ceiling) {
    return;
  }
  const auto lacks = [&](const char* api) {
    return cub_lacks_tuning(api, architecture, first_tunable_cub);
  };
  const std::string folder =
      capture && std::filesystem::path(*capture).is_relative() ? escape_shell(*capture) : "DIR";
  const std::string by_replay =
      has_workload
          ? fmt::format("{}cubscope tune --replay {} --filter 'call:{}\\b'",
                        capture ? "" : "profile with --capture DIR, and then ", folder, number)
          : "";
  const auto by_axes = [&](const char* family) {
    const std::optional<KeyType> key = spec.key.known();
    return key && byte_width(*key) >= 4 && spec.most_items.known() <= INT32_MAX && site.items
               ? fmt::format("cubscope tune --filter '^{}/cub/' --axis type={} --axis n={}", family,
                             name_of(*key), site.items->most)
               : "";
  };
  std::string command;
  switch (spec.algorithm) {
    // CUB's policies for these take no account of the lengths of segments, or of the card.
    case Algorithm::segmented_sort:
    case Algorithm::segmented_reduce:
    case Algorithm::merge_sort:
      command = by_replay;
      break;
    case Algorithm::radix_sort:
      command = lacks("cub::DeviceRadixSort") ? by_replay : "";
      break;
    case Algorithm::scan:
      command = lacks("cub::DeviceScan") ? by_axes("scan") : "";
      break;
    case Algorithm::reduce:
      command =
          lacks("cub::DeviceReduce") && spec.is_plain_sum.known() == true ? by_axes("reduce") : "";
      break;
    default:
      break;
  }
  if (!command.empty()) {
    site.notes.push_back("Another policy of CUB's may be faster. To search for one: " + command);
  }
}

}  // namespace cubscope
