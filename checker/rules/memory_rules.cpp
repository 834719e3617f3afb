#include "checker/rules/memory_rules.hpp"

#include <algorithm>
#include <string_view>

#include "validators/overlap.hpp"

namespace cubscope {
namespace {

using Size = Buffer::Size;
using Kind = Allocation::Kind;

// NOLINTNEXTLINE(performance-no-int-to-ptr): it is printed or looked up, never read.
void* as_pointer(std::uintptr_t address) { return reinterpret_cast<void*>(address); }

Array bytes_of(const Buffer& buffer) {
  return {buffer.name(), KeyType::u8, as_pointer(buffer.begin), buffer.bytes};
}

/// Its one item stands for a number that is not known.
bool is_open(const Buffer& buffer) {
  return buffer.size == Size::at_least || buffer.size == Size::unknown;
}

std::string describe_overlap(const Buffer& first, const Buffer& second) {
  if (first.begin == second.begin && (is_open(first) || is_open(second))) {
    return concat(second.name(), " is ", first.name(), '.');
  }
  return check_disjoint({bytes_of(first), bytes_of(second)}).at(0).message;
}

/// `first` comes earlier in `buffers_of`, which lists the inputs first.
Findings check_pair(const Call& call, const Buffer& first, const Buffer& second) {
  // One parameter can have two roles, as in the calls that work in place.
  if (first.in_part || second.in_part || !first.touches(second.begin, second.bytes) ||
      std::string_view(first.name()) == second.name() || may_coincide(call, first, second)) {
    return {};
  }
  // Indices may keep clear of the other argument, and so may segments that leave gaps. Of two
  // outputs, one may be empty, and so start where the next does.
  const auto either_is = [&](Size size) { return first.size == size || second.size == size; };
  if (either_is(Size::indexed) || (first.begin != second.begin && either_is(Size::at_most)) ||
      (first.written && either_is(Size::unknown))) {
    return {};
  }
  if (!first.written && !second.written) {
    if (!description_of(call).forbids_shared_inputs || call.is_thrust) {
      return {};
    }
    return {make_note(Rule::overlap,
                      describe_overlap(first, second) +
                          " Both are only read, but CUB's documentation forbids it.",
                      "pass separate inputs.")};
  }
  return {make_finding(Rule::overlap, describe_overlap(first, second), overlap_fix(call))};
}

Findings check_kind(const char* name, std::uintptr_t address, const Allocation& allocation,
                    bool capturing) {
  const auto problem = [&](const auto& what, const char* fix, Severity severity = Severity::error) {
    return Findings{make_finding(Rule::pointer, concat(name, " (", as_pointer(address), ") ", what),
                                 fix, severity)};
  };
  constexpr const char* allocate =
      "pass memory from cudaMalloc, cudaMallocManaged or cudaMallocHost; or, to run Thrust on the "
      "host, thrust::host.";
  switch (allocation.kind) {
    case Kind::host:
      return problem("is ordinary host memory, which the GPU cannot reach.", allocate);
    case Kind::shared_host:
      return problem("is ordinary host memory. This system's GPU can reach it, but most cannot.",
                     allocate, Severity::note);
    case Kind::other_device:
      return problem(concat("is memory of device ", allocation.device,
                            ", which the current device cannot reach."),
                     "call cudaSetDevice first, copy the data over, or enable peer access.");
    case Kind::nothing:
      return capturing
                 ? Findings{}
                 : problem(
                       "is in no allocation: it was freed, never set, or is past the end of one.",
                       "keep the buffer allocated until the stream has finished the call.");
    default:
      return {};
  }
}

/// `allocation` is what the buffer's first byte lies in.
Findings check_extent(Platform& platform, const Buffer& buffer, const Allocation& allocation,
                      bool capturing) {
  const Operand& operand = *buffer.operand;
  const bool is_whole = allocation.kind == Kind::usable && buffer.end() <= allocation.end();
  // Segments may lie in several allocations, with gaps between them.
  if (!is_whole && buffer.size == Size::at_most &&
      platform.locate(as_pointer(buffer.end() - 1)).kind == Kind::usable) {
    return {};
  }
  if (allocation.kind != Kind::usable) {
    return check_kind(operand.name, buffer.begin, allocation, capturing);
  }
  if (buffer.begin % operand.alignment != 0) {
    return {make_finding(Rule::pointer,
                         concat(operand.name, " (", as_pointer(buffer.begin),
                                ") is not aligned to its items' ", operand.alignment, " bytes."),
                         "round the offset up when carving buffers from one allocation.")};
  }
  if (is_whole) {
    return {};
  }
  const auto items_until = [&](std::uintptr_t end) {
    return (end - buffer.first_item) / buffer.stride;
  };
  return {make_finding(
      Rule::out_of_bounds,
      concat(operand.name, buffer.is_surely_used() ? " needs " : " is said to have ",
             items_until(buffer.end()), " items of ", buffer.stride,
             " bytes, but its allocation ends after ", items_until(allocation.end()), '.'),
      "allocate the number of items times their size, or correct the count. If the buffer was "
      "freed, another may have its address now.",
      buffer.is_surely_used() ? Severity::error : Severity::warning)};
}

Findings check_scratch_size(const Call& call, std::size_t allocated, std::size_t needed) {
  const bool overruns = needed > allocated;
  return {make_finding(Rule::temp_storage,
                       concat("temp_storage_bytes is ", *call.scratch_bytes,
                              ", but the allocation of d_temp_storage has only ", allocated,
                              " bytes from there on; the call needs ", needed, '.'),
                       "allocate what the size query returns, and pass that size.",
                       overruns ? Severity::error : Severity::note)};
}

}  // namespace

std::vector<Buffer> without_stencils(Platform& platform, const Call& call,
                                     std::vector<Buffer> buffers) {
  std::erase_if(buffers, [&](const Buffer& buffer) {
    const bool is_left_to_functor =
        buffer.in_part ||
        (call.is_thrust && call.primitive == Primitive::map && buffer.operand->strand_count != 0);
    if (!is_left_to_functor) {
      return false;
    }
    const Allocation allocation = platform.locate_range(buffer.begin, buffer.end());
    return allocation.kind == Kind::nothing ||
           (allocation.kind == Kind::usable && allocation.begin < buffer.begin &&
            allocation.end() < buffer.end());
  });
  return buffers;
}

Findings check_host_address(Platform& platform, const char* name, const void* address) {
  if (!platform.is_device_only(address)) {
    return {};
  }
  return {make_finding(
      Rule::pointer,
      concat(name, " (", address, ") is device memory, but the call runs on the host."),
      "pass thrust::device as the first argument, or wrap the pointers with "
      "thrust::device_pointer_cast. Without a policy, a raw pointer means the host.")};
}

Findings check_overlaps(const Call& call, const std::vector<Buffer>& buffers) {
  Findings findings;
  for (std::size_t second = 1; second < buffers.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      append(findings, check_pair(call, buffers[first], buffers[second]));
    }
  }
  return findings;
}

AddressReport check_addresses(Platform& platform, const std::vector<Buffer>& buffers,
                              bool capturing) {
  AddressReport report;
  for (const Buffer& buffer : buffers) {
    // A buffer of no items can point anywhere, and so can one whose indices do not start at 0.
    if (buffer.size == Size::unknown || buffer.size == Size::indexed) {
      continue;
    }
    if (buffer.first_item == 0) {
      report.findings.push_back(make_finding(Rule::pointer, concat(buffer.name(), " is null."),
                                             "allocate it, and check the allocation's status."));
      continue;
    }
    const Allocation allocation = platform.locate_range(buffer.begin, buffer.end());
    report.has_unknown |= buffer.is_surely_used() && allocation.kind == Kind::unknown;
    append(report.findings, check_extent(platform, buffer, allocation, capturing));
  }
  return report;
}

Findings check_scratch(Platform& platform, const Call& call, const std::vector<Buffer>& buffers,
                       bool capturing, const ScratchNeed& need) {
  const auto begin = reinterpret_cast<std::uintptr_t>(call.scratch);
  const std::size_t declared = *call.scratch_bytes;
  const Allocation allocation = platform.locate_range(begin, begin + declared);
  const bool too_long = allocation.kind == Kind::usable && declared > allocation.end() - begin;
  Findings findings = check_kind("d_temp_storage", begin, allocation, capturing);
  const auto touches = [&](std::size_t bytes) {
    return [&, bytes](const Buffer& buffer) {
      return buffer.is_surely_used() && buffer.touches(begin, bytes);
    };
  };
  // If all that is declared is sound, so is the part that the call needs, and CUB is not asked.
  if (findings.empty() && !too_long && std::ranges::none_of(buffers, touches(declared))) {
    return {};
  }

  // A call that needs no scratch asks for one byte, and never touches it.
  const std::size_t needed = need().value_or(0);
  if (needed <= 1 || needed > declared) {
    return {};
  }
  if (too_long) {
    append(findings, check_scratch_size(call, allocation.end() - begin, needed));
  }
  if (const auto hit = std::ranges::find_if(buffers, touches(needed)); hit != buffers.end()) {
    const Array scratch{"d_temp_storage", KeyType::u8, call.scratch, needed};
    findings.push_back(make_finding(Rule::overlap,
                                    check_disjoint({bytes_of(*hit), scratch}).at(0).message,
                                    "give the scratch memory of its own."));
  }
  return findings;
}

}  // namespace cubscope
