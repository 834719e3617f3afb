#include "profiler/sites/bundles.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "profiler/sites/operator_sites.hpp"

namespace cubscope {
namespace {

std::string api_of(const AttributedRecord& one) {
  return std::string(one.file->table().strings[one.record->api]);
}

/// With a Python's lines unknown, all calls of one function are alike.
std::string operator_key(const Attribution& whose) {
  const FrameworkCall& call = whose.framework;
  std::string key =
      concat(call.function, static_cast<int>(call.within), call.can_be_rerouted, call.is_backward);
  for (const CodePlace& place : call.lines) {
    key += concat('\n', place.file, ':', place.line);
  }
  return call.in_package ? concat(key, '\n', call.in_package->file, ':', call.in_package->line)
                         : key;
}

std::string lines_of(const Attribution& whose) {
  std::string key;
  std::vector<CodePlace> places = whose.callers;
  places.push_back(whose.place);
  for (const CodePlace& place : places) {
    key += concat('\n', place.module, ' ', place.function, ' ', place.file, ':', place.line);
  }
  return key;
}

/// Of the algorithm that takes the most time. An unknown kernel may run several times in a call,
/// so such count the calls only if no other does, and then the rarest.
Records main_among(const Records& all) {
  struct Part {
    Records records;
    Nanoseconds time = 0;
    std::uint64_t calls = 0;
  };
  std::map<std::string, Part> known;
  std::map<std::string, Part> unknown;
  for (const AttributedRecord* one : all) {
    if (one->record->calls != 0) {
      Part& part = (one->record->may_be_steps ? unknown : known)[api_of(*one)];
      part.records.push_back(one);
      part.time += time_of(*one->record);
      part.calls += one->record->calls;
    }
  }
  if (!known.empty()) {
    return std::ranges::max(known | std::views::values, {}, &Part::time).records;
  }
  return unknown.empty() ? Records()
                         : std::ranges::min(unknown | std::views::values, {}, &Part::calls).records;
}

const StackRecord& whole_call_of(const AttributedRecord& one) {
  const std::optional<std::uint32_t> whole = one.record->steps_of;
  return whole ? one.file->table().records.at(*whole) : *one.record;
}

std::vector<Bundle> bundle_up(const std::vector<AttributedRecord>& records) {
  std::set<std::string> lines_with_steps;
  for (const AttributedRecord& one : records) {
    if (one.record->may_be_steps && one.attribution.place.line != 0) {
      lines_with_steps.insert(lines_of(one.attribution));
    }
  }
  std::map<std::string, Records> by_call;
  for (const AttributedRecord& one : records) {
    std::string call = one.attribution.thrust_call;
    if (is_of_operator(one) && one.record->made_calls != 0) {
      call = operator_key(one.attribution);
    } else if (call.empty()) {
      const std::string lines = lines_of(one.attribution);
      call = one.record->made_calls != 0 && lines_with_steps.contains(lines)
                 ? lines + one.attribution.api
                 : concat(&whole_call_of(one));
    }
    by_call[call].push_back(&one);
  }
  std::vector<Bundle> bundles;
  for (const auto& [call, all] : by_call) {
    Records main = is_of_operator(*all.front()) ? records_with_input(all) : Records();
    if (main = main.empty() ? main_among(all) : main; !main.empty()) {
      bundles.push_back({std::move(main), all});
    }
  }
  return bundles;
}

/// Calls that cannot be told apart in the source make one site, or advice for one could harm the
/// other.
std::string site_key(const Bundle& bundle) {
  const AttributedRecord& first = *bundle.main.front();
  if (is_of_operator(first)) {
    return operator_key(first.attribution);
  }
  const OperandTypes& types = first.record->types;
  return concat(api_of(bundle), ' ', api_of(first), ' ', types.key_name.data(), ' ',
                types.value_name.data(), types.descending, types.is_sum, +types.count_bits,
                static_cast<int>(types.comparator), operator_key(first.attribution),
                lines_of(first.attribution));
}

}  // namespace

std::map<std::string, Bundle> bundle_by_site(const std::vector<AttributedRecord>& records) {
  std::map<std::string, Bundle> by_site;
  for (const Bundle& bundle : bundle_up(records)) {
    Bundle& whole = by_site[site_key(bundle)];
    whole.main.insert(whole.main.end(), bundle.main.begin(), bundle.main.end());
    whole.all.insert(whole.all.end(), bundle.all.begin(), bundle.all.end());
  }
  return by_site;
}

std::string api_of(const Bundle& bundle) {
  const AttributedRecord& first = *bundle.main.front();
  const Algorithm algorithm = first.record->algorithm;
  if (!first.attribution.api.empty()) {
    return first.attribution.api;
  }
  if (!first.attribution.thrust_call.empty() && !has_unknown_kernel(bundle) &&
      (algorithm == Algorithm::radix_sort || algorithm == Algorithm::merge_sort)) {
    return first.record->types.value_name.front() == 0 ? "thrust::sort" : "thrust::sort_by_key";
  }
  return api_of(first);
}

bool has_unknown_kernel(const Bundle& bundle) {
  return std::ranges::any_of(
      bundle.all, [](const AttributedRecord* one) { return one->record->has_unknown_kernel; });
}

bool is_of_operator(const AttributedRecord& one) {
  return one.attribution.framework.within != FrameworkCall::Operator::other;
}

Nanoseconds time_of(const StackRecord& record) {
  return std::reduce(record.time_by_size.begin(), record.time_by_size.end());
}

}  // namespace cubscope
