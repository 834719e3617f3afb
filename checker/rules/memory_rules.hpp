#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "checker/rules/contracts.hpp"
#include "checker/rules/platform.hpp"
#include "core/finding.hpp"

// Rules about where a call's arguments point. CUB asks that the device can reach each of them to
// its last item, that they are aligned, and that an output shares no byte with another argument
// unless the call works in place. No rule looks at the data, and an address of which the `Platform`
// knows nothing draws no finding.

namespace cubscope {

/// Leaves out the arrays beneath an iterator that reach out of their allocation from within or
/// before it. A functor gets references to their items, and a stencil's reads only those that
/// exist.
std::vector<Buffer> without_stencils(Platform& platform, const Call& call,
                                     std::vector<Buffer> buffers);

/// Rule `overlap`: nothing that the call writes shares a byte with another argument.
Findings check_overlaps(const Call& call, const std::vector<Buffer>& buffers);

/// Rule `pointer`: an algorithm that runs on the host can reach the address.
Findings check_host_address(Platform& platform, const char* name, const void* address);

struct AddressReport {
  Findings findings;
  /// The call surely uses memory of which nothing is known. The checker reads none such.
  bool has_unknown = false;
};

/// Rules `pointer` and `out-of-bounds`: the device can reach each buffer, to its last byte.
/// Under capture, a graph's own allocations have no memory yet and look like none at all.
AddressReport check_addresses(Platform& platform, const std::vector<Buffer>& buffers,
                              bool capturing);

/// Asks CUB how much scratch the call needs. It takes time, so rules ask only when in doubt.
using ScratchNeed = std::function<std::optional<std::size_t>()>;

/// Rules `pointer`, `temp-storage` and `overlap`, for the scratch.
Findings check_scratch(Platform& platform, const Call& call, const std::vector<Buffer>& buffers,
                       bool capturing, const ScratchNeed& need);

}  // namespace cubscope
