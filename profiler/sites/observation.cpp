#include "profiler/sites/observation.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <span>

#include "probe/python_stacks.hpp"
#include "probe/symbolizer.hpp"
#include "profiler/sites/kernel_sums.hpp"
#include "reports/model/checks.hpp"

namespace cubscope {
namespace {

std::optional<std::string> find_obstacle(const std::deque<TableFile>& files,
                                         const std::vector<ObservedSite>& sites) {
  std::uint64_t kernels = 0;
  for (const TableFile& file : files) {
    const ProfileTable& table = file.table();
    if (!table.failure.empty()) {
      return concat("a process could not be watched: ", table.strings[table.failure]);
    }
    if (table.has_ended && table.awaited_launches != 0) {
      return concat("another tool, such as torch.profiler, took the times of ",
                    counted(table.awaited_launches, "launch", "es"), " from CUPTI");
    }
    kernels += table.timed_kernels;
  }
  if (sites.empty()) {
    return concat("no kernel of CUB or Thrust ran, among ", counted(kernels, "kernel"));
  }
  if (std::ranges::all_of(sites, [](const ObservedSite& one) { return one.site.rounds.empty(); })) {
    return "the program ended before any call had a time";
  }
  return std::nullopt;
}

std::vector<std::string> find_gaps(const std::deque<TableFile>& files,
                                   const std::vector<ObservedSite>& sites) {
  std::uint64_t unrecorded = 0;
  for (const TableFile& file : files) {
    unrecorded += file.table().unrecorded_calls;
  }
  std::uint64_t untimed = 0;
  for (const ObservedSite& one : sites) {
    untimed += one.total.calls - one.total.timed_calls;
  }
  std::vector<std::string> gaps;
  if (untimed != 0) {
    gaps.push_back(concat("The times leave out ", counted(untimed, "call"),
                          ", whose process ended before they were known."));
  }
  if (unrecorded != 0) {
    gaps.push_back(concat("No site has ", counted(unrecorded, "call"), ": a process had over ",
                          ProfileTable::max_records, " call stacks."));
  }
  return gaps;
}

std::vector<SiteKernel> other_kernels_of(const std::deque<TableFile>& files, std::size_t rounds) {
  KernelSums sums;
  for (const TableFile& file : files) {
    sums.add(file.table(), file.table().other_kernels);
  }
  return sums.in_a_round(static_cast<int>(rounds));
}

void add_value_layouts(std::vector<AttributedRecord>& records,
                       const std::vector<std::vector<SourceFrame>>& frames) {
  // Reading a unit takes long, and a loop or a round repeats a place.
  std::map<std::string, std::optional<TypeLayout>> layouts;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const OperandTypes& types = records[i].record->types;
    const std::string_view name = types.value_name.data();
    const bool may_be_cut = name.size() + 1 == types.value_name.size();
    if (types.has_value_array && types.value.bytes == 0 && !may_be_cut &&
        records[i].attribution.place.line != 0 && !records[i].attribution.is_in_package) {
      // The site's callers need not know the type.
      const CodePlace& place = records[i].attribution.place;
      std::vector<SourceFrame> within;
      std::string key(name);
      for (const SourceFrame& frame : frames[i]) {
        if (!within.empty() && within.back().line == place.line &&
            within.back().file == place.file) {
          break;
        }
        within.push_back(frame);
        key += concat(' ', frame.module, ' ', frame.address);
      }
      const auto [found, is_new] = layouts.try_emplace(key);
      records[i].value =
          is_new ? found->second = layout_in_debug_info(name, within) : found->second;
    }
  }
}

}  // namespace

Observation read_observation(const std::vector<std::filesystem::path>& rounds) {
  Observation observation;
  std::deque<TableFile> files;
  std::vector<AttributedRecord> records;
  Nanoseconds kernel_time = 0;
  Nanoseconds busiest = 0;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    for (const auto& entry : std::filesystem::directory_iterator(rounds[round])) {
      if (entry.path().extension() != TableFile::extension) {
        continue;
      }
      const TableFile& file = files.emplace_back(entry.path());
      const ProfileTable& table = file.table();
      kernel_time += table.kernel_time;
      if (table.kernel_time > busiest) {
        busiest = table.kernel_time;
        observation.device = static_cast<int>(table.device);
      }
      for (std::size_t i = 0; i < table.record_count; ++i) {
        records.push_back({&file, &table.records.at(i), static_cast<int>(round)});
      }
    }
  }
  std::vector<CallStack> stacks(records.size());
  std::ranges::transform(records, stacks.begin(), [](const AttributedRecord& one) {
    return one.file->table().strings[one.record->stack];
  });
  const auto frames = symbolize(stacks);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto& strings = records[i].file->table().strings;
    records[i].attribution =
        attribute(frames[i], python_frames_of(strings[records[i].record->python_stack]));
  }
  add_value_layouts(records, frames);

  observation.sites = gather_sites(records, static_cast<int>(rounds.size()), kernel_time);
  observation.other_kernels = other_kernels_of(files, rounds.size());
  observation.processes = files.size();
  observation.gpu_us = static_cast<double>(kernel_time) / 1e3 / static_cast<double>(rounds.size());
  observation.obstacle = find_obstacle(files, observation.sites);
  observation.gaps = find_gaps(files, observation.sites);
  return observation;
}

}  // namespace cubscope
