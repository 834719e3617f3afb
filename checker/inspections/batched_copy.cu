#include <algorithm>

#include "checker/inspections/inspection.hpp"
#include "checker/rules/memory_rules.hpp"
#include "gpu/loops.cuh"
#include "gpu/number.hpp"

// Batched copies. Their addresses and sizes are data, so the rules on memory are applied here, to
// each range. CUB copies in any order, so a target must keep clear of every other range. The
// sources then stay as they are, and the targets are compared with them where they lie.

namespace cubscope {
namespace {

/// The addresses of each range, as segments of all memory. Empty if they cannot be read.
Offsets read_ranges(Inspection& inspection, const Operand& starts,
                    const std::vector<std::int64_t>& bytes) {
  const Array pointers = inspection.input(starts).words();
  if (pointers.type != KeyType::u64 || !pointers.present()) {
    return {};
  }
  Offsets ranges{inspection.executor.read(pointers.as<std::int64_t>(), pointers.size), bytes};
  std::ranges::transform(ranges.begins, bytes, ranges.ends.begin(), std::plus());
  return ranges;
}

Findings check_range_addresses(Platform& platform, const Offsets& ranges, const char* role) {
  Allocation last;
  for (std::size_t i = 0; i < ranges.begins.size(); ++i) {
    const auto begin = static_cast<std::uintptr_t>(ranges.begins[i]);
    const auto end = static_cast<std::uintptr_t>(ranges.ends[i]);
    // Ranges mostly share an allocation, and a look-up takes time.
    if (begin == end || (last.begin <= begin && end <= last.end())) {
      continue;
    }
    const std::string name = concat("the ", role, " of range ", i);
    const Operand operand{name.c_str()};
    const Buffer buffer{.operand = &operand,
                        .begin = begin,
                        .bytes = end - begin,
                        .first_item = begin,
                        .stride = 1};
    if (Findings findings = check_addresses(platform, {buffer}, false).findings;
        !findings.empty()) {
      return findings;
    }
    last = platform.locate(buffer.address());
  }
  return {};
}

/// Sources may share bytes with each other, and nothing else may.
Findings check_ranges_apart(const Offsets& sources, const Offsets& targets) {
  struct Range {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::size_t number = 0;
    bool is_target = false;

    [[nodiscard]] std::string name() const {
      return concat("the ", is_target ? "target" : "source", " of range ", number);
    }
  };
  std::vector<Range> ranges;
  ranges.reserve(2 * sources.begins.size());
  for (std::size_t i = 0; i < sources.begins.size(); ++i) {
    if (sources.begins[i] != sources.ends[i]) {
      ranges.push_back({sources.begins[i], sources.ends[i], i, false});
      ranges.push_back({targets.begins[i], targets.ends[i], i, true});
    }
  }
  // A sweep by address: a target may meet no earlier range, and a source no earlier target.
  std::ranges::sort(ranges, {}, &Range::begin);
  Range furthest;
  Range furthest_target;
  for (const Range& range : ranges) {
    if (const Range& earlier = range.is_target ? furthest : furthest_target;
        range.begin < earlier.end) {
      return {
          make_finding(Rule::overlap, concat(range.name(), " overlaps ", earlier.name(), '.'),
                       "give each target memory of its own: the ranges are copied in any order.")};
    }
    furthest = range.end > furthest.end ? range : furthest;
    furthest_target = range.is_target ? range : furthest_target;
  }
  return {};
}

Findings check_copied(Executor executor, Segments sources, Segments targets) {
  const auto differs = [=] CUBSCOPE_HOST_DEVICE(std::size_t byte) {
    const Segments::Place from = sources.locate(byte);
    // NOLINTBEGIN(performance-no-int-to-ptr): these segments are addresses.
    return Hits::at(from.segment, *reinterpret_cast<const std::uint8_t*>(from.index) !=
                                      *reinterpret_cast<const std::uint8_t*>(
                                          targets.begins[from.segment] + from.offset));
    // NOLINTEND(performance-no-int-to-ptr)
  };
  const auto wrong = fold<Hits>(executor, sources.items, differs);
  if (!wrong.any()) {
    return {};
  }
  return {make_finding(Rule::value,
                       concat("the target of range ", wrong.first, " differs from its source."),
                       "mend this call's other findings.")};
}

}  // namespace

Expectation inspect_batched_copy(Inspection& inspection) {
  const Call& call = inspection.call;
  const Array sizes = inspection.input(call.values_in).numbers();
  if (call.unit_bytes == 0 || !sizes.present()) {
    return inspection.skip_validation("its ranges are no pointers to items of one type");
  }
  std::vector<std::int64_t> bytes = inspection.integers(sizes);
  if (const auto negative = std::ranges::find_if(bytes, [](std::int64_t size) { return size < 0; });
      negative != bytes.end()) {
    return {{make_finding(Rule::overflow,
                          concat("the size of range ", negative - bytes.begin(), " is negative."),
                          "keep sizes in a type that holds them.")}};
  }
  for (std::int64_t& size : bytes) {
    size *= static_cast<std::int64_t>(call.unit_bytes);
  }
  const Offsets sources = read_ranges(inspection, call.keys_in, bytes);
  const Offsets targets = read_ranges(inspection, call.indices, bytes);
  if (sources.begins.empty() || targets.begins.empty()) {
    return inspection.skip_validation("its ranges are no pointers to items of one type");
  }
  Findings findings = check_range_addresses(inspection.platform, sources, "source");
  append(findings, check_range_addresses(inspection.platform, targets, "target"));
  append(findings, check_ranges_apart(sources, targets));
  if (first_error(findings) != nullptr) {
    inspection.skip_validation("its arguments have an error");
    return {findings};
  }
  const Segments from = inspection.uploaded(SegmentList(sources));
  const Segments to = inspection.uploaded(SegmentList(targets));
  return {findings,
          [&inspection, from, to] { return check_copied(inspection.executor, from, to); }};
}

}  // namespace cubscope
