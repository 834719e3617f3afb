#include "validators/inspections/defects.hpp"
#include "validators/inspections/placement.hpp"
#include "validators/prefix.cuh"

namespace cubscope {

std::size_t count_part(Executor executor, Part part) {
  const auto belongs = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return part.labels.raw(i) == part.label; };
  return find_all(executor, part.labels.size, belongs).count;
}

Findings check_placement(Inspection& inspection, Array input, const Operand& out, Part part) {
  const Array output = inspection.result(out).words();
  // An output of no items may be null.
  if (!present(out) || (has_address(out) && out.data == nullptr)) {
    return {};
  }
  if (!input.present() || !output.present() || input.type != output.type) {
    inspection.overlook(out);
    return {};
  }
  return check_placement(inspection.executor, input, output, part);
}

Findings check_placement(Executor executor, Array input, Array output, Part part) {
  const auto belongs = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return WrappingSum{part.labels.raw(i) == part.label ? 1U : 0U};
  };
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t i, WrappingSum before,
                                              WrappingSum through) {
    const std::size_t slot = part.from_back ? input.size - 1 - before.value : before.value;
    // By `ordered`, since a run of equal keys may be named by its +0 or its -0.
    const bool right = through.value == before.value || output.ordered(slot) == input.ordered(i);
    return right ? Witness{} : Witness{1, slot, Number::at(input, i)};
  };
  return explain_wrong(executor, output,
                       fold_prefixes<Witness, WrappingSum>(executor, input.size, belongs, judge));
}

Findings check_counts(Inspection& inspection) {
  const std::size_t size = present(inspection.call.second_out) ? 2 : 1;
  const Array counts = inspection.result(inspection.call.count_out, size).numbers();
  if (!counts.present() || !inspection.extents.counts) {
    inspection.overlook(inspection.call.count_out);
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

}  // namespace cubscope
