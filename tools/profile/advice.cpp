#include "tools/profile/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "reports/model/units.hpp"

namespace cubscope {
namespace {

/// Well past what one process makes of two runs of the same code.
constexpr double least_gain = 0.05;

bool is_faster(const Measurement& after, const Measurement& before) {
  return after.real_time < (1 - least_gain) * before.real_time &&
         after.real_time < before.real_time - 1 && after.interval.high < before.interval.low &&
         after.device_allocations == 0;
}

bool can_run(const Configuration& configuration) {
  const auto declines = [&](const Objector& objector) {
    return objector && objector(configuration.params);
  };
  return !configuration.nonsense && !declines(configuration.family->declines) &&
         !declines(configuration.variant->declines);
}

/// Its users cannot change the call, only what they give it.
bool is_in_package(const Site& site) {
  return site.place.module.find("-packages/") != std::string::npos;
}

std::string convert_in_python(const Site& site, KeyType type) {
  const std::string name = concat(is_signed_integer(type) ? "int" : "uint", bit_width(type));
  return site.place.module.find("libtorch") != std::string::npos
             ? concat("keys = keys.to(torch.", name, ')')
             : concat("keys = keys.astype('", name, "')");
}

/// Of the calls within a power of two of the copied one's size, for which its gain can stand.
double time_of_like_calls(const StackRecord& total) {
  const auto size = static_cast<std::size_t>(std::bit_width(total.copy.size));
  Nanoseconds time = 0;
  for (std::size_t i = size - 1; i <= size + 1 && i < total.time_by_size.size(); ++i) {
    time += total.time_by_size.at(i);
  }
  return static_cast<double>(time) / 1e3;
}

}  // namespace

bool matters(const Site& site, double program_gpu_us) {
  return site.gpu_us + site.allocating_us.value_or(0) >= 0.01 * program_gpu_us &&
         !site.rounds.empty();
}

SiteTrial::SiteTrial(ObservedSite& observed, SiteWorkload workload)
    : observed_(&observed),
      workload_(std::move(workload)),
      baseline_(workload_.call.configuration(*workload_.family, *workload_.variant)) {
  add_candidates_of(*workload_.variant);
  for (const auto& [name, variant] : workload_.family->variants) {
    if (&variant != workload_.variant && workload_.may_change_algorithm &&
        variant.space == Space::device && !variant.floor && !variant.promises_less) {
      add_candidates_of(variant);
    }
  }
}

void SiteTrial::consider(Candidate candidate) {
  if (candidate.configuration.name != baseline_.name && can_run(candidate.configuration)) {
    candidates_.push_back(std::move(candidate));
  }
}

void SiteTrial::add_candidates_of(const Variant& variant) {
  const Family& family = *workload_.family;
  const CapturedCall& call = workload_.call;
  consider({call.configuration(family, variant)});
  if (&variant == workload_.twin) {
    return;
  }
  if (workload_.tight) {
    consider({call.configuration(family, variant, {{"bits", call.tight_bits}}), true});
  }
  if (&variant != workload_.variant) {
    return;
  }
  if (const std::optional<KeyType> type = workload_.narrower) {
    consider({.configuration = call.configuration(
                  family, variant, {{"bits", "all"}, {"direction", "ascending"}, {"count", "32"}},
                  std::make_shared<const KeyList>(narrowed(*call.keys, *type))),
              .has_narrower_key = true});
  }
  if (family.find_axis("count") != nullptr && workload_.is_exact && !observed_->is_thrust &&
      observed_->total.counts.most <= INT32_MAX) {
    const char* other = baseline_.params.text("count") == "64" ? "32" : "64";
    consider({.configuration = call.configuration(family, variant, {{"count", other}}),
              .has_other_count = true});
  }
}

Plan SiteTrial::plan() const {
  Plan plan{baseline_};
  std::ranges::transform(candidates_, std::back_inserter(plan), &Candidate::configuration);
  return plan;
}

/// Whether `whole` asks for all the changes that `part` does, or for another variant in its place.
/// One of cubscope's kernels asks for more than one of CUB's, which the program has already.
bool SiteTrial::is_within(const Candidate& part, const Candidate& whole) const {
  const auto novelty = [&](const Candidate& one) {
    const Variant* variant = one.configuration.variant;
    return (variant != workload_.variant ? 1 : 0) +
           (variant->api.starts_with("cubscope::") ? 1 : 0);
  };
  return novelty(part) <= novelty(whole) && (!part.has_tight_bits || whole.has_tight_bits) &&
         (!part.has_narrower_key || whole.has_narrower_key) &&
         (!part.has_other_count || whole.has_other_count);
}

std::string SiteTrial::describe_change(const Candidate& candidate) const {
  const Site& site = observed_->site;
  const Configuration& configuration = candidate.configuration;
  std::vector<std::string> parts;
  if (configuration.variant != workload_.variant) {
    parts.push_back(concat("use ", configuration.variant->api, workload_.caution));
  }
  if (candidate.has_tight_bits && workload_.tight) {
    parts.push_back(concat("sort on bits ", workload_.tight->begin, '-', workload_.tight->end));
  }
  if (candidate.has_narrower_key) {
    parts.push_back(concat("keep the keys as ", configuration.params.text("type")));
  }
  if (candidate.has_other_count) {
    parts.push_back(concat("pass a ", configuration.params.text("count"), "-bit count"));
  }
  std::string change = fmt::to_string(fmt::join(parts, " and "));
  if (is_in_package(site)) {
    change +=
        candidate.has_narrower_key ? "" : ", which takes a call of CUB in place of this package's";
  } else if (observed_->shares_place && !site.callers.empty()) {
    change += concat(", for the calls from ", site.callers.back().describe(), " only");
  }
  return change;
}

std::string SiteTrial::code_for(const Candidate& candidate) const {
  const Site& site = observed_->site;
  const StackRecord& total = observed_->total;
  const Variant* variant = candidate.configuration.variant;
  const Params& params = candidate.configuration.params;
  BitRange bits = candidate.has_tight_bits ? workload_.tight.value_or(BitRange{}) : workload_.given;
  if (candidate.has_narrower_key && is_in_package(site)) {
    return convert_in_python(site, params.type());
  }
  if (candidate.has_narrower_key) {
    bits = {0, bit_width(params.type())};
  }
  const bool has_wide_count =
      candidate.has_other_count ? params.text("count") == "64" : total.types.count_bits == 64;
  const char* cast_count = has_wide_count ? "size_t(n)" : "int(n)";
  const bool pairs = site.value_type.has_value();
  if (variant == workload_.variant && total.algorithm == Algorithm::radix_sort &&
      !observed_->is_thrust) {
    // The buffers stay as they are, in whichever of its two forms the site calls.
    return fmt::format("cub::DeviceRadixSort::Sort{}{}(..., {}, {}, {}, stream)",
                       pairs ? "Pairs" : "Keys", workload_.descending ? "Descending" : "",
                       candidate.has_other_count ? cast_count : "n", bits.begin, bits.end);
  }
  if (variant->usage.empty()) {
    return variant->api;
  }
  using fmt::arg;
  return fmt::format(
      fmt::runtime(variant->usage), arg("kind", pairs ? "Pairs" : "Keys"),
      arg("order", workload_.descending ? "Descending" : ""),
      arg("comparator", workload_.descending ? "cuda::std::greater<>{}" : "cuda::std::less<>{}"),
      arg("values", pairs ? "values_in, values_out, " : ""),
      arg("values_in_place", pairs ? "values, " : ""),
      arg("value_buffers", pairs ? "value_buffers, " : ""), arg("n", cast_count),
      arg("bits", concat(bits.begin, ", ", bits.end)),
      arg("scan", site.api.find("inclusive") != std::string::npos ? "Inclusive" : "Exclusive"));
}

void SiteTrial::advise_faster(const Measurement& before, int rounds) {
  std::vector<const Candidate*> faster;
  for (const Candidate& one : candidates_) {
    if (one.measured != nullptr && one.configuration.variant != workload_.twin &&
        is_faster(*one.measured, before)) {
      faster.push_back(&one);
    }
  }
  for (const Candidate* one : faster) {
    const double time = one->measured->real_time;
    // A change must earn its place beside one that asks for less, or for as much.
    const auto outdoes = [&](const Candidate* other) {
      return is_within(*other, *one) &&
             other->measured->real_time < (is_within(*one, *other) ? 1 : 1 + least_gain) * time;
    };
    if (std::ranges::any_of(faster, outdoes)) {
      continue;
    }
    Advice& advice = observed_->site.advice.emplace_back(Advice{
        .change = describe_change(*one),
        .code = code_for(*one),
        .before_us = before.real_time,
        .after_us = time,
        .saved_us = (1 - (time / before.real_time)) * time_of_like_calls(observed_->total) / rounds,
        .benchmark = one->configuration.name});
    if (one->has_tight_bits && workload_.tight) {
      advice.begin_bit = workload_.tight->begin;
      advice.end_bit = workload_.tight->end;
    }
    if (one->has_narrower_key) {
      advice.key_type = one->configuration.params.text("type");
    }
  }
}

/// The cost of an allocation depends on the process, so it is taken from the program's own.
void SiteTrial::advise_kept_scratch(const Measurement& direct) {
  Site& site = observed_->site;
  const double allocating = site.allocating_us.value_or(0);
  const double in_a_call = allocating / static_cast<double>(site.calls);
  const double before = site.call_us().value_or(0) + in_a_call;
  if (site.calls > 1 && in_a_call > least_gain * before &&
      direct.real_time < (1 - least_gain) * before) {
    site.advice.push_back({.change = concat("call CUB with scratch that you keep, in place of ",
                                            observed_->is_thrust ? "Thrust's allocations"
                                                                 : "allocating it each time"),
                           .code = code_for({baseline_}),
                           .before_us = before,
                           .after_us = direct.real_time,
                           .saved_us = allocating,
                           .saves_host_time = true,
                           .benchmark = baseline_.name});
  }
}

void SiteTrial::note_less_memory(const Measurement& before) {
  const auto twin = std::ranges::find(
      candidates_, workload_.twin, [](const Candidate& one) { return one.configuration.variant; });
  if (twin != candidates_.end() && twin->measured != nullptr &&
      observed_->total.has_second_buffer &&
      2 * twin->measured->temporary_bytes < before.temporary_bytes) {
    observed_->site.notes.push_back(fmt::format(
        "If the input may be overwritten, {} takes {} of scratch in place of {}, and {}.",
        workload_.twin->api, format_bytes(static_cast<double>(twin->measured->temporary_bytes)),
        format_bytes(static_cast<double>(before.temporary_bytes)),
        format_time(twin->measured->real_time)));
  }
}

void SiteTrial::conclude(const std::vector<Entry>& entries, int rounds) {
  Site& site = observed_->site;
  const auto own = std::ranges::find(entries, baseline_.name, &Entry::name);
  if (own == entries.end() || !own->measurement) {
    site.notes.push_back(own == entries.end() ? "No advice: the time for measuring ran out."
                                              : concat("No advice: its own call, run again, was ",
                                                       own->outcome(), '.'));
    return;
  }
  const Measurement& before = own->measurement.value_or(Measurement{});
  std::size_t measured = 0;
  std::size_t left_out = 0;
  for (Candidate& one : candidates_) {
    const auto entry = std::ranges::find(entries, one.configuration.name, &Entry::name);
    one.measured = entry != entries.end() && entry->measurement ? &*entry->measurement : nullptr;
    measured += one.measured != nullptr ? 1 : 0;
    left_out += entry == entries.end() || is_failure(entry->status) ? 1U : 0U;
  }
  advise_faster(before, rounds);
  advise_kept_scratch(before);
  note_less_memory(before);
  std::ranges::stable_sort(site.advice, std::greater(), &Advice::saved_us);
  if (site.advice.empty()) {
    site.notes.push_back(measured == 0
                             ? "No advice: cubscope has no alternative to measure."
                             : fmt::format("Nothing is faster, of {} measured on its data.",
                                           counted(measured, "alternative")));
  }
  if (left_out != 0) {
    site.notes.push_back(
        fmt::format("Failed, or out of time: {}.", counted(left_out, "alternative")));
  }
}

}  // namespace cubscope
