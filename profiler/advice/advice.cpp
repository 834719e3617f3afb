#include "profiler/advice/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "profiler/sites/site_spec.hpp"
#include "reports/model/checks.hpp"
#include "reports/model/units.hpp"

// An alternative becomes advice only if its benchmark beats that of the site's own call, on copies
// of the site's data and by more than their spread. Each copy's gain or loss is then scaled to the
// time of the site's calls of its size.

namespace cubscope {
namespace {

bool is_faster(const Measurement& after, double extra_us, const Measurement& before) {
  const double time = after.real_time + extra_us;
  return time < (1 - least_gain) * before.real_time && time < before.real_time - 1 &&
         after.interval.high + extra_us < before.interval.low && after.device_allocations == 0;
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

std::vector<const Measurement*> measurements_of(const std::vector<Entry>& entries,
                                                const Plan& plan) {
  std::vector<const Measurement*> found;
  for (const Configuration& configuration : plan) {
    const Entry* entry = entry_for(entries, configuration);
    found.push_back(entry != nullptr && entry->measurement ? &*entry->measurement : nullptr);
  }
  return found;
}

/// The entries without a time, on the samples whose own call has one. Null for those never run.
std::vector<const Entry*> gaps_in(const std::vector<Entry>& entries, const Plan& plan,
                                  const std::vector<const Measurement*>& before) {
  std::vector<const Entry*> gaps;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (const Entry* entry = entry_for(entries, plan[i]);
        before[i] != nullptr && (entry == nullptr || !entry->measurement)) {
      gaps.push_back(entry);
    }
  }
  return gaps;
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

double SiteTrial::time_covered(const Measurements& before) const {
  std::map<std::uint64_t, double> by_size;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] != nullptr) {
      by_size[workload_.samples[i].size] = workload_.samples[i].gpu_us;
    }
  }
  double sum = 0;
  for (const auto& [size, time] : by_size) {
    sum += time;
  }
  return sum;
}

bool SiteTrial::weigh(Candidate& one, const Measurements& before, const Measurements& after) const {
  // Of samples that share their calls, the one that gains least counts.
  std::map<std::uint64_t, double> savings;
  bool is_faster_on_any = false;
  one.times.resize(before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] != nullptr) {
      // A sort's share of the ceiling is the time of a copy over its own.
      const double extra_us = one.alternative.extra_copies * before[i]->real_time *
                              before[i]->bandwidth_share.value_or(1);
      one.times[i] = after[i]->real_time + extra_us;
      is_faster_on_any |= is_faster(*after[i], extra_us, *before[i]);
      const SampleCall& sample = workload_.samples[i];
      const double saved = (1 - (one.times[i] / before[i]->real_time)) * sample.gpu_us;
      double& least = savings.try_emplace(sample.size, saved).first->second;
      least = std::min(least, saved);
    }
  }
  for (const auto& [size, saved] : savings) {
    one.saved_us += saved;
  }
  const bool pays = one.saved_us >= least_gain * time_covered(before);
  if (is_faster_on_any && !pays && before.size() > 1) {
    observed_->site.notes.push_back(concat(
        "To ", one.alternative.change, " is faster for some of its calls, but not on the whole."));
  }
  return is_faster_on_any && pays;
}

void SiteTrial::note_samples(const Measurements& before, int rounds) {
  std::vector<std::string> measured;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] != nullptr) {
      measured.push_back(workload_.samples[i].describe());
    }
  }
  Site& site = observed_->site;
  const double share = time_covered(before) / rounds / site.gpu_us;
  if (constexpr double nearly_all = 0.9; measured.size() > 1 || share < nearly_all) {
    site.notes.push_back(
        fmt::format("It is measured at {}. Calls like those take {} of its time{}.",
                    fmt::join(measured, "; "), format_share(std::min(share, 1.0)),
                    measured.size() > 1 ? ", and the times below are of the first" : ""));
  }
}

void SiteTrial::note_losses(const Candidate& one, const Measurements& before) {
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] != nullptr && one.times[i] > (1 + least_gain) * before[i]->real_time) {
      observed_->site.notes.push_back(
          fmt::format("To {} is slower at {}: {} -> {}. Its saving allows for that.",
                      one.alternative.change, workload_.samples[i].describe(),
                      format_time(before[i]->real_time), format_time(one.times[i])));
    }
  }
}

void SiteTrial::advise_faster(const std::vector<const Candidate*>& faster,
                              const Measurements& before, int rounds) {
  const double covered = time_covered(before);
  Site& site = observed_->site;
  const bool is_for_one_caller =
      observed_->shares_place && !site.callers.empty() && workload_.spec.language == Language::cpp;
  std::vector<Advice> found;
  for (const Candidate* one : faster) {
    const Alternative& alternative = one->alternative;
    // A change must earn its place beside one that asks for less, or for as much.
    const auto outdoes = [&](const Candidate* other) {
      const double margin = is_within(alternative, other->alternative) ? 0 : least_gain;
      return is_within(other->alternative, alternative) &&
             covered - other->saved_us < (1 + margin) * (covered - one->saved_us);
    };
    if (std::ranges::any_of(faster, outdoes)) {
      continue;
    }
    Advice& advice = found.emplace_back(Advice{.change = alternative.change,
                                               .code = alternative.code,
                                               .before_us = before.front()->real_time,
                                               .after_us = one->times.front(),
                                               .saved_us = one->saved_us / rounds,
                                               .benchmark = one->configurations.front().name,
                                               .rests_on_data = alternative.rests_on_data});
    if (is_for_one_caller) {
      advice.change += concat(", for the calls from ", site.callers.back().describe(), " only");
    }
    note_losses(*one, before);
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
  const Entry* entry =
      double_buffer_.empty() ? nullptr : entry_for(entries, double_buffer_.front());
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
  const Entry* own = entry_for(entries, baselines_.front());
  if (own == nullptr || !own->measurement) {
    return note_no_advice(site, own == nullptr
                                    ? "the time for measuring ran out"
                                    : concat("its own call, run again, was ", own->outcome()));
  }
  Measurements before = measurements_of(entries, baselines_);
  // Where the time ran out within a sample, none is judged by that one.
  for (std::size_t i = 1; i < before.size(); ++i) {
    before[i] =
        entry_for(entries, candidates_.back().configurations[i]) != nullptr ? before[i] : nullptr;
  }
  std::vector<const Candidate*> faster;
  std::size_t measured = 0;
  std::size_t left_out = 0;
  for (Candidate& one : candidates_) {
    const Measurements after = measurements_of(entries, one.configurations);
    const std::vector<const Entry*> gaps = gaps_in(entries, one.configurations, before);
    const bool is_whole = gaps.empty();
    const auto has_failed = [](const Entry* entry) {
      return entry == nullptr || is_failure(entry->status);
    };
    left_out += std::ranges::any_of(gaps, has_failed) ? 1U : 0U;
    measured += is_whole ? 1U : 0U;
    if (is_whole && weigh(one, before, after)) {
      faster.push_back(&one);
    }
  }
  note_samples(before, rounds);
  if (measured == 0) {
    note_no_advice(site, "no alternative could be measured");
  } else if (faster.empty()) {
    site.notes.push_back(fmt::format("Nothing is faster, of {} measured on its data.",
                                     counted(measured, "alternative")));
  }
  advise_faster(faster, before, rounds);
  note_less_memory(entries, *own->measurement);
  if (left_out != 0) {
    site.notes.push_back(
        fmt::format("Failed, or out of time: {}.", counted(left_out, "alternative")));
  }
}

}  // namespace cubscope
