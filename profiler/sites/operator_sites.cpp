#include "profiler/sites/operator_sites.hpp"

#include <algorithm>
#include <numeric>

namespace cubscope {
namespace {

bool is_top_k(const AttributedRecord& one) {
  return one.attribution.framework.within == FrameworkCall::Operator::topk;
}

bool has_kernel(const AttributedRecord& one, std::string_view name) {
  return std::ranges::any_of(one.record->kernels, [&](const StackRecord::Kernel& kernel) {
    return one.file->table().strings[kernel.name].find(name) != std::string_view::npos;
  });
}

Records those(Records records, auto is_kept) {
  std::erase_if(records, [&](const AttributedRecord* one) { return !is_kept(*one); });
  return records;
}

/// Only the records with the input have sizes, so the others' time is shared out among those.
void spread_time(StackRecord& total, const Records& with_input) {
  decltype(total.time_by_size) sized{};
  for (const AttributedRecord* one : with_input) {
    std::ranges::transform(sized, one->record->time_by_size, sized.begin(), std::plus());
  }
  const auto sum = [](const auto& times) {
    return static_cast<double>(std::reduce(times.begin(), times.end()));
  };
  if (sum(sized) != 0) {
    const double scale = sum(total.time_by_size) / sum(sized);
    std::ranges::transform(sized, total.time_by_size.begin(), [&](Nanoseconds time) {
      return static_cast<Nanoseconds>(static_cast<double>(time) * scale);
    });
  }
}

}  // namespace

Records records_with_input(const Records& of_operator) {
  return those(of_operator, [](const AttributedRecord& one) {
    // A top-k sorts its results too.
    return is_top_k(one)
               ? one.record->algorithm == Algorithm::top_k
               : one.record->algorithm == Algorithm::row_sort || one.record->latest_rows != 0;
  });
}

Records records_called_once(const Records& of_operator) {
  return those(of_operator, [](const AttributedRecord& one) {
    return is_top_k(one) ? one.record->algorithm == Algorithm::top_k
                         : has_kernel(one, "KVInPlace") || has_kernel(one, "at::fill_");
  });
}

void describe_operator(ObservedSite& observed, const Records& of_operator) {
  const Records with_input = records_with_input(of_operator);
  StackRecord& total = observed.total;
  OperandTypes types = with_input.empty() ? OperandTypes{} : with_input.front()->record->types;
  for (const AttributedRecord* one : with_input) {
    const StackRecord& record = *one->record;
    if (record.types.key_name != types.key_name) {
      types = {};
      types.name_key("several types");
    }
    total.rows.add(record.rows);
    total.row_lengths.add(record.latest_rows != 0 ? record.counts : record.row_lengths);
    total.ks.add(record.ks);
    if (record.latest_rows != 0) {
      total.rows.add({record.latest_rows, record.latest_rows});
    }
  }
  const bool selects = is_top_k(*of_operator.front());
  for (const AttributedRecord* one : of_operator) {
    const StackRecord& record = *one->record;
    // The last kernel of a sort of all rows as one has no direction, but its first sort has.
    if (!selects && record.algorithm == Algorithm::radix_sort && record.types.has_value_array) {
      types.descending = record.types.descending;
    }
    observed.orders_results |= record.algorithm == Algorithm::row_sort || record.latest_rows != 0;
    observed.may_swap_ties |= selects || has_kernel(*one, "bitonicSort");
  }
  total.types = {.key_name = types.key_name, .key = types.key, .descending = types.descending};
  total.algorithm = selects ? Algorithm::top_k : Algorithm::row_sort;
  total.algorithm = with_input.empty() ? Algorithm::other : total.algorithm;
  total.bits = total.segments = {};
  spread_time(total, with_input);
}

}  // namespace cubscope
