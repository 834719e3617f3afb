#include "probe/rules/block_reports.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

namespace cubscope {
namespace {

std::string describe_shape(const unsigned (&shape)[3]) {
  return shape[1] == 1 && shape[2] == 1 ? concat(shape[0])
                                        : concat(shape[0], 'x', shape[1], 'x', shape[2]);
}

Finding describe(const checked::BlockReport& report) {
  switch (report.fault) {
    case checked::BlockFault::shape:
      return make_finding(Rule::block_shape,
                          concat("it is declared for ", describe_shape(report.declared),
                                 " threads, but the kernel was launched with ",
                                 describe_shape(report.launched), '.'),
                          "launch with the template's BLOCK_DIM_X, BLOCK_DIM_Y and BLOCK_DIM_Z.");
    case checked::BlockFault::local_storage:
      return make_finding(Rule::block_shape,
                          "its TempStorage is a local variable, so it is not shared by the block.",
                          "declare the TempStorage __shared__, and pass it on by reference.");
    default:
      return make_finding(
          Rule::block_shape,
          concat("its TempStorage needs ", report.declared[0],
                 " bytes of dynamic shared memory, but the launch gave ", report.launched[0], '.'),
          "pass the size as the launch's third parameter.");
  }
}

}  // namespace

std::optional<CollectiveSite> site_of(const checked::BlockReport& report) {
  const std::string_view file(report.file, strnlen(report.file, sizeof(report.file)));
  constexpr std::array library{"cub/agent/agent_", "cub/block/", "cub/device/dispatch/",
                               "cub/detail/", "thrust/system/cuda/detail/"};
  if (std::ranges::any_of(
          library, [&](const char* part) { return file.find(part) != std::string_view::npos; })) {
    return std::nullopt;
  }
  constexpr std::array names{"BlockRadixSort", "BlockReduce", "BlockScan"};
  return CollectiveSite{names.at(static_cast<std::size_t>(report.primitive)), std::string(file),
                        report.line};
}

Finding explain(const checked::BlockReport& report, const CollectiveSite& site) {
  Finding finding = describe(report);
  finding.api = site.api;
  finding.file = site.file;
  finding.line = site.line;
  return finding;
}

}  // namespace cubscope
