#include "profiler/sites/sites.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "probe/advice.hpp"
#include "profiler/sites/bundles.hpp"
#include "profiler/sites/kernel_sums.hpp"
#include "profiler/sites/operator_sites.hpp"
#include "validators/overlap.hpp"

namespace cubscope {
namespace {

void add_main_record(ObservedSite& observed, const AttributedRecord& one) {
  StackRecord& total = observed.total;
  const StackRecord& record = *one.record;
  total.algorithm = record.algorithm;
  total.types.complete(record.types);
  for (const auto count : {&StackRecord::made_calls, &StackRecord::calls, &StackRecord::graph_calls,
                           &StackRecord::timed_calls, &StackRecord::timed_items,
                           &StackRecord::sorted_bits, &StackRecord::surveyed_calls}) {
    total.*count += record.*count;
  }
  for (const auto span :
       {&StackRecord::counts, &StackRecord::segments, &StackRecord::bits, &StackRecord::buffers}) {
    (total.*span).add(record.*span);
  }
  total.has_initial_value |= record.has_initial_value;
  total.keys.add(record.keys);
  const std::uint64_t aliased_calls = total.aliased.calls + record.aliased.calls;
  total.aliased = total.aliased.calls == 0 ? record.aliased : total.aliased;
  total.aliased.calls = aliased_calls;
  for (std::size_t i = 0; i < record.copies.size(); ++i) {
    if (record.copies.at(i).state != CopiedInput::State::none) {
      observed.copies.push_back(
          {record.copies.at(i), one.file->keys_path(record, i), one.file->lengths_path(record, i)});
    }
  }
  if (one.value) {
    total.types.value = *one.value;
    observed.has_struct_values = true;
  }
}

/// By the stacks of Thrust's own calls if they are known, and else by what lay around the calls.
void add_host_times(ObservedSite& observed, const Bundle& bundle, int rounds) {
  StackRecord& total = observed.total;
  StackRecord around;
  for (const AttributedRecord* one : bundle.all) {
    StackRecord& sum = one->record->made_calls == 0 ? total : around;
    sum.allocating += one->record->allocating;
    sum.waiting += one->record->waiting;
    sum.allocating_calls += one->record->allocating_calls;
    total.allocates_in_stream |= one->record->allocates_in_stream;
  }
  // Once, it may well have been kept for the whole program.
  observed.frees_its_scratch =
      around.allocating_calls > 1 && 2 * around.allocating_calls > total.calls && total.calls > 1;
  if (total.allocating == 0 &&
      (observed.frees_its_scratch || std::cmp_greater(around.allocating_calls, rounds))) {
    total.allocating = around.allocating;
    total.waiting += around.waiting;
  }
}

void describe_operands(Site& site, const StackRecord& total) {
  const auto name = [](const OperandTypes::Name& text) {
    return text.front() == 0 ? std::nullopt : std::optional<std::string>(text.data());
  };
  const auto range = [](Span span) {
    return span.empty() ? std::nullopt : std::optional(CountRange{span.least, span.most});
  };
  site.key_type = name(total.types.key_name);
  site.value_type = name(total.types.value_name);
  site.items = range(total.counts);
  site.segments = range(total.segments);
  site.rows = range(total.rows);
  site.row_length = range(total.row_lengths);
  site.k = range(total.ks);
  if (!total.bits.empty()) {
    site.begin_bit = static_cast<int>(total.bits.least);
    site.end_bit = static_cast<int>(total.bits.most);
  }
}

void describe_python(ObservedSite& observed, const ProfileTable& table) {
  Site& site = observed.site;
  const FrameworkCall& call = observed.attribution.framework;
  observed.interpreter = table.strings[table.interpreter];
  if (call.is_backward) {
    site.is_backward = true;
  }
  if (call.in_package && call.in_package != site.place) {
    site.notes.push_back(concat("A package calls it, in ", call.in_package->function, " at ",
                                call.in_package->describe(), '.'));
  }
  if (observed.attribution.is_in_package && !table.unknown_python.empty()) {
    site.notes.push_back(
        concat("Its line of Python is not known: cubscope cannot read the frames of Python ",
               table.strings[table.unknown_python], '.'));
  }
}

class SiteMaker {
 public:
  SiteMaker(int rounds, Nanoseconds kernel_time) : rounds_(rounds), kernel_time_(kernel_time) {}

  [[nodiscard]] ObservedSite make(const Bundle& bundle) const {
    const Attribution& whose = bundle.main.front()->attribution;
    ObservedSite observed{
        .site = {.api = api_of(bundle), .place = whose.place, .callers = whose.callers},
        .attribution = whose};
    std::map<int, std::pair<Nanoseconds, std::uint64_t>> by_round;
    for (const AttributedRecord* one : bundle.main) {
      add_main_record(observed, *one);
    }
    const bool is_operator = is_of_operator(*bundle.main.front());
    const Records once = is_operator ? records_called_once(bundle.all) : Records();
    std::uint64_t calls = 0;
    for (const AttributedRecord* one : once.empty() ? bundle.main : once) {
      by_round[one->round].second += one->record->timed_calls;
      calls += one->record->calls;
    }
    StackRecord& total = observed.total;
    // Such a kernel may be the only one to show that a sort has values.
    if (has_unknown_kernel(bundle)) {
      total.algorithm = Algorithm::other;
      total.types = {};
    }
    for (const AttributedRecord* one : bundle.all) {
      observed.has_other_calls |=
          one->record->calls != 0 && std::ranges::count(bundle.main, one) == 0;
      // A call that returns a result waits in a copy to the host, and still takes a policy.
      const bool only_waits = one->record->calls == 0 && one->record->allocating == 0;
      observed.attribution.bars_policy |= one->attribution.bars_policy && !only_waits;
      by_round[one->round].first += time_of(*one->record);
      std::ranges::transform(total.time_by_size, one->record->time_by_size,
                             total.time_by_size.begin(), std::plus());
    }
    add_host_times(observed, bundle, rounds_);
    Site& site = observed.site;
    site.totals.resize(static_cast<std::size_t>(rounds_));
    for (const auto& [round, timed] : by_round) {
      site.totals.at(static_cast<std::size_t>(round)) = static_cast<double>(timed.first) / 1e3;
      if (timed.first != 0 && timed.second != 0) {
        site.rounds.push_back(static_cast<double>(timed.first) / 1e3 /
                              static_cast<double>(timed.second));
      }
    }
    site.calls = std::max<std::uint64_t>(in_a_round(calls), 1);
    site.gpu_us = microseconds(time_of(total));
    site.share = kernel_time_ != 0 ? site.gpu_us / microseconds(kernel_time_) : 0;
    site.kernels = kernels_of(bundle.all);
    if (total.allocating + total.waiting != 0) {
      site.allocating_us = microseconds(total.allocating);
      site.waiting_us = microseconds(total.waiting);
    }
    if (is_operator) {
      describe_operator(observed, bundle.all);
    }
    describe_operands(site, total);
    describe_python(observed, bundle.main.front()->file->table());
    return observed;
  }

 private:
  [[nodiscard]] double microseconds(Nanoseconds in_all_rounds) const {
    return static_cast<double>(in_all_rounds) / 1e3 / rounds_;
  }

  [[nodiscard]] std::uint64_t in_a_round(std::uint64_t count) const {
    return static_cast<std::uint64_t>(std::llround(static_cast<double>(count) / rounds_));
  }

  [[nodiscard]] std::vector<SiteKernel> kernels_of(const Records& records) const {
    KernelSums sums;
    for (const AttributedRecord* one : records) {
      sums.add(one->file->table(), one->record->kernels);
    }
    return sums.in_a_round(rounds_);
  }

  int rounds_;
  Nanoseconds kernel_time_;
};

/// Keeps a site's first caller, and as many more as tell it from the other sites at its place.
void trim_callers(std::vector<ObservedSite>& sites) {
  std::vector<std::size_t> needed(sites.size(), 1);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Site& site = sites[i].site;
    for (const ObservedSite& other : sites) {
      if (other.site.place == site.place && other.site.callers != site.callers) {
        const auto alike = std::ranges::mismatch(site.callers, other.site.callers).in1;
        needed[i] = std::max(needed[i], static_cast<std::size_t>(alike - site.callers.begin()) + 1);
        sites[i].shares_place = true;
      }
    }
  }
  for (std::size_t i = 0; i < sites.size(); ++i) {
    sites[i].site.callers.resize(std::min(needed[i], sites[i].site.callers.size()));
  }
}

/// Sites that are alike but for their lines are numbered in the order of those.
void give_ids(std::vector<ObservedSite>& sites) {
  std::ranges::stable_sort(sites, {}, [](const ObservedSite& one) {
    std::vector<int> lines{one.site.place.line};
    std::ranges::transform(one.site.callers, std::back_inserter(lines), &CodePlace::line);
    return std::pair(one.site.place.file, lines);
  });
  std::map<std::string, int> seen;
  for (ObservedSite& one : sites) {
    Site& site = one.site;
    site.id = concat(site.api, site.key_type ? " " + *site.key_type : "",
                     site.value_type ? " -> " + *site.value_type : "",
                     site.place.function.empty() ? "" : " in " + site.place.function);
    for (const CodePlace& caller : site.callers) {
      site.id += " from " + caller.function;
    }
    site.id += site.is_backward == true ? ", backward" : "";
    if (const int number = ++seen[site.id]; number > 1) {
      site.id += concat(" #", number);
    }
  }
}

}  // namespace

Findings ObservedSite::findings() const {
  Findings found;
  for (const auto& [first, second] : total.aliased.overlaps(total.types)) {
    append(found, check_disjoint({first, second}));
  }
  for (Finding& finding : found) {
    finding.fix = use_double_buffer;
    finding.api = concat("DeviceRadixSort::Sort", site.value_type ? "Pairs" : "Keys",
                         total.types.descending ? "Descending" : "");
    finding.file = site.place.line != 0 ? site.place.file : site.place.describe();
    finding.line = site.place.line;
  }
  return found;
}

void ObservedSite::relate_to(const Bandwidth& ceilings) {
  const OperandTypes& types = total.types;
  const bool knows_values = !site.value_type || types.value.bytes != 0;
  if (!types.key || !knows_values || total.algorithm == Algorithm::other ||
      total.timed_items == 0 || !total.rows.empty()) {
    return;
  }
  // As for a benchmark: each input read once, and each output written once.
  const bool only_reads = total.algorithm == Algorithm::reduce;
  const auto bytes = static_cast<double>(total.timed_items * (only_reads ? 1 : 2) *
                                         (byte_width(*types.key) + types.value.bytes));
  site.bandwidth_share = bytes / (static_cast<double>(time_of(total)) * 1e-9) /
                         (only_reads ? ceilings.read : ceilings.copy);
}

std::vector<ObservedSite> gather_sites(const std::vector<AttributedRecord>& records, int rounds,
                                       Nanoseconds kernel_time) {
  const std::map<std::string, Bundle> by_site = bundle_by_site(records);
  const SiteMaker maker(rounds, kernel_time);
  std::vector<ObservedSite> sites;
  sites.reserve(by_site.size());
  for (const auto& [key, bundle] : by_site) {
    sites.push_back(maker.make(bundle));
  }
  trim_callers(sites);
  give_ids(sites);
  std::ranges::stable_sort(sites, std::greater(),
                           [](const ObservedSite& one) { return one.site.gpu_us; });
  return sites;
}

}  // namespace cubscope
