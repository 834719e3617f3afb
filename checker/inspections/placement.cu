#include "checker/inspections/placement.hpp"
#include "gpu/loops.cuh"
#include "validators/defects.hpp"

namespace cubscope {

Findings check_placement(Inspection& inspection, Items input, const Operand& out, Part part) {
  const Array output = inspection.result(out).words();
  // An output of no items may be null.
  if (!present(out) || (has_address(out) && out.data == nullptr)) {
    return {};
  }
  if (!input.words().present() || !output.present() || input.type.identity != out.type.identity) {
    inspection.skip_validation(out);
    return {};
  }
  return check_placement(inspection.executor, input.words(), output, part);
}

Findings check_counts(Inspection& inspection) {
  const std::size_t size = present(inspection.call.second_out) ? 2 : 1;
  const Array counts = inspection.result(inspection.call.count_out, size).numbers();
  if (!counts.present() || !inspection.extents.counts) {
    inspection.skip_validation(inspection.call.count_out);
    return {};
  }
  const std::size_t first = inspection.extents.counts->at(0);
  const std::size_t second = inspection.extents.counts->at(1);
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return Defects::on_integer(counts, i, i == 0 ? first : second);
  };
  return explain_counts(inspection.executor, counts,
                        fold<Defects>(inspection.executor, size, judge));
}

Findings check_same_pairs(const PairSet& written, const PairSet& expected, const char* output) {
  if (written == expected) {
    return {};
  }
  return {
      make_finding(Rule::missing,
                   concat(output, " does not hold the ", expected.count, " items that it should."),
                   "mend this call's other findings, and check its arguments.")};
}

}  // namespace cubscope
