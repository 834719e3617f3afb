#include "profiler/advice/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "profiler/sites/site_spec.hpp"
#include "reports/model/checks.hpp"
#include "reports/model/units.hpp"

// An alternative becomes advice only if its benchmark beats that of the site's own call, on a copy
// of the site's data and by more than their spread. The gain is then scaled to the site's own time.

namespace cubscope {
namespace {

/// Well past what one process makes of two runs of the same code.
constexpr double least_gain = 0.05;

bool is_faster(const Measurement& after, double extra_us, const Measurement& before) {
  const double time = after.real_time + extra_us;
  return time < (1 - least_gain) * before.real_time && time < before.real_time - 1 &&
         after.interval.high + extra_us < before.interval.low && after.device_allocations == 0;
}

bool can_run(const Configuration& configuration) {
  const auto declines = [&](const Objector& objector) {
    return objector && objector(configuration.params);
  };
  return !configuration.invalid && !declines(configuration.family->declines) &&
         !declines(configuration.variant->declines);
}

const Entry* entry_for(const std::vector<Entry>& entries, const Configuration& configuration) {
  const auto found = std::ranges::find(entries, configuration.name, &Entry::name);
  return found != entries.end() ? &*found : nullptr;
}

/// Whether `whole` asks for all the changes that `part` does, or for another call in its place.
bool is_within(const Alternative& part, const Alternative& whole) {
  return part.novelty <= whole.novelty && (!part.bits || whole.bits) && (!part.key || whole.key) &&
         (!part.count_bits || whole.count_bits);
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

/// The cost of an allocation depends on the process, so it is taken from the program's own.
void advise_kept_scratch(ObservedSite& observed) {
  Site& site = observed.site;
  const double in_a_call = site.allocating_us.value_or(0) / static_cast<double>(site.calls);
  const double call = site.call_us().value_or(0);
  const std::optional<Alternative> kept = with_kept_scratch(spec_of(observed));
  if (!kept || in_a_call <= least_gain * (call + in_a_call)) {
    return;
  }
  // The first call still allocates.
  if (site.calls == 1) {
    site.notes.emplace_back("Kept scratch would spare any later call its allocating.");
    return;
  }
  site.advice.push_back({.change = kept->change,
                         .code = kept->code,
                         .before_us = call + in_a_call,
                         .after_us = call,
                         .saved_us = in_a_call * static_cast<double>(site.calls - 1),
                         .saves_host_time = true});
}

SiteTrial::SiteTrial(ObservedSite& observed, SiteWorkload workload)
    : observed_(&observed),
      workload_(std::move(workload)),
      baseline_(workload_.call.configuration(*workload_.family, *workload_.variant)) {
  const CallSpec& spec = workload_.spec;
  Alternatives alternatives = alternatives_to(spec);
  unknowns_ = std::move(alternatives.unknowns);
  for (Alternative& alternative : alternatives.offered) {
    if (std::optional<Configuration> configuration = stand_in_for(alternative)) {
      candidates_.push_back({std::move(alternative), std::move(*configuration)});
    }
  }
  if (spec.algorithm == Algorithm::radix_sort && spec.language == Language::cpp &&
      spec.buffers.known() == Buffers::separate) {
    double_buffer_ = stand_in_for({.variant = "cub_radix_double_buffer"});
  }
}

std::optional<Configuration> SiteTrial::stand_in_for(const Alternative& alternative) const {
  const CapturedCall& call = workload_.call;
  const Family& family = *workload_.family;
  const auto variant = family.variants.find(
      alternative.variant.empty() ? workload_.variant->name : std::string(alternative.variant));
  // Which count is the faster depends on the exact types.
  if (variant == family.variants.end() || (alternative.count_bits && !workload_.is_exact)) {
    return std::nullopt;
  }
  std::vector<Parameter> changes;
  std::shared_ptr<const KeyList> keys;
  if (alternative.bits) {
    changes = {{"bits", call.tight_bits}};
  } else if (alternative.count_bits) {
    changes = {{"count", concat(*alternative.count_bits)}};
  } else if (alternative.key) {
    changes = {{"bits", "all"}, {"direction", "ascending"}, {"count", "32"}};
    keys = std::make_shared<const KeyList>(narrowed(*call.keys, *alternative.key));
  }
  Configuration configuration = call.configuration(family, variant->second, changes, keys);
  return can_run(configuration) ? std::optional(std::move(configuration)) : std::nullopt;
}

Plan SiteTrial::plan() const {
  if (candidates_.empty()) {
    return {};
  }
  Plan plan{baseline_};
  std::ranges::transform(candidates_, std::back_inserter(plan), &Candidate::configuration);
  if (double_buffer_) {
    plan.push_back(*double_buffer_);
  }
  return plan;
}

std::string SiteTrial::why_none_is_tried() const {
  const CallSpec& spec = workload_.spec;
  if (spec.has_callers_arrays.known() == false) {
    return spec.language == Language::cpp
               ? "Thrust sorts a copy of its range, which is not contiguous"
               : "it works on an array that is not known to be one that you passed";
  }
  if (spec.algorithm == Algorithm::segmented_reduce && is_float(spec.key.need())) {
    return "another order of additions would round differently";
  }
  return "cubscope has no alternative to measure";
}

void SiteTrial::advise_faster(const std::vector<const Candidate*>& faster, double before_us,
                              int rounds) {
  Site& site = observed_->site;
  const bool is_for_one_caller =
      observed_->shares_place && !site.callers.empty() && workload_.spec.language == Language::cpp;
  std::vector<Advice> found;
  for (const Candidate* one : faster) {
    const Alternative& alternative = one->alternative;
    // A change must earn its place beside one that asks for less, or for as much.
    const auto outdoes = [&](const Candidate* other) {
      const double margin = is_within(alternative, other->alternative) ? 0 : least_gain;
      return is_within(other->alternative, alternative) && other->time < (1 + margin) * one->time;
    };
    if (std::ranges::any_of(faster, outdoes)) {
      continue;
    }
    Advice& advice = found.emplace_back(Advice{
        .change = alternative.change,
        .code = alternative.code,
        .before_us = before_us,
        .after_us = one->time,
        .saved_us = (1 - (one->time / before_us)) * time_of_like_calls(observed_->total) / rounds,
        .benchmark = one->configuration.name,
        .rests_on_data = alternative.rests_on_data});
    if (is_for_one_caller) {
      advice.change += concat(", for the calls from ", site.callers.back().describe(), " only");
    }
    if (alternative.bits) {
      advice.begin_bit = alternative.bits->begin;
      advice.end_bit = alternative.bits->end;
    }
    if (alternative.key) {
      advice.key_type = name_of(*alternative.key);
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Advice::saved_us);
  std::ranges::move(found, std::back_inserter(site.advice));
}

void SiteTrial::note_less_memory(const std::vector<Entry>& entries, const Measurement& before) {
  const Entry* entry = double_buffer_ ? entry_for(entries, *double_buffer_) : nullptr;
  if (entry != nullptr && entry->measurement &&
      2 * entry->measurement->temporary_bytes < before.temporary_bytes) {
    observed_->site.notes.push_back(fmt::format(
        "If the input may be overwritten, a cub::DoubleBuffer takes {} of scratch in place of {}, "
        "and {}.",
        format_bytes(static_cast<double>(entry->measurement->temporary_bytes)),
        format_bytes(static_cast<double>(before.temporary_bytes)),
        format_time(entry->measurement->real_time)));
  }
}

void SiteTrial::conclude(const std::vector<Entry>& entries, int rounds) {
  Site& site = observed_->site;
  if (!unknowns_.empty()) {
    site.notes.push_back(fmt::format("Some changes are not tried, since it is not known {}.",
                                     fmt::join(unknowns_, "; nor ")));
  }
  if (candidates_.empty()) {
    return note_no_advice(site, why_none_is_tried());
  }
  const Entry* own = entry_for(entries, baseline_);
  if (own == nullptr || !own->measurement) {
    return note_no_advice(site, own == nullptr
                                    ? "the time for measuring ran out"
                                    : concat("its own call, run again, was ", own->outcome()));
  }
  const Measurement& before = *own->measurement;
  // A sort's share of the ceiling is the time of a copy over its own.
  const double copy_us = before.real_time * before.bandwidth_share.value_or(1);
  std::vector<const Candidate*> faster;
  std::size_t measured = 0;
  std::size_t left_out = 0;
  for (Candidate& one : candidates_) {
    const Entry* entry = entry_for(entries, one.configuration);
    left_out += entry == nullptr || is_failure(entry->status) ? 1U : 0U;
    if (entry != nullptr && entry->measurement) {
      ++measured;
      const double extra_us = one.alternative.extra_copies * copy_us;
      one.time = entry->measurement->real_time + extra_us;
      if (is_faster(*entry->measurement, extra_us, before)) {
        faster.push_back(&one);
      }
    }
  }
  if (measured == 0) {
    note_no_advice(site, "no alternative could be measured");
  } else if (faster.empty()) {
    site.notes.push_back(fmt::format("Nothing is faster, of {} measured on its data.",
                                     counted(measured, "alternative")));
  }
  advise_faster(faster, before.real_time, rounds);
  note_less_memory(entries, before);
  if (left_out != 0) {
    site.notes.push_back(
        fmt::format("Failed, or out of time: {}.", counted(left_out, "alternative")));
  }
}

}  // namespace cubscope
