#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "checker/inspections/runs.hpp"
#include "gpu/prefix.cuh"
#include "validators/defects.hpp"

namespace cubscope {
namespace {

CUBSCOPE_HOST_DEVICE bool continues_at(Array continues, std::size_t i) {
  return i < continues.size && continues.raw(i) != 0;
}

/// Of the runs that a call reports, whether this key starts one.
CUBSCOPE_HOST_DEVICE bool starts_reported_run(Array continues, std::size_t i, bool only_long) {
  return !continues_at(continues, i) && (!only_long || continues_at(continues, i + 1));
}

/// Of the keys so far: how many reported runs they start, and where the last run starts.
struct RunState {
  std::size_t reported = 0;
  std::size_t last_head = 0;

  CUBSCOPE_HOST_DEVICE void add(RunState later) {
    reported += later.reported;
    last_head = later.last_head > last_head ? later.last_head : last_head;
  }
};

/// `output` holds each reported run's length, or else its offset.
Findings check_run_numbers(Executor executor, Array continues, bool only_long, Array output,
                           bool lengths) {
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return RunState{starts_reported_run(continues, i, only_long) ? 1U : 0U,
                    continues_at(continues, i) ? 0 : i};
  };
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t i, RunState /*before*/,
                                              RunState through) {
    // A run is judged at its last key.
    const std::size_t length = i + 1 - through.last_head;
    if (continues_at(continues, i + 1) || (only_long && length == 1)) {
      return Defects{};
    }
    return Defects::on_integer(output, through.reported - 1, lengths ? length : through.last_head);
  };
  return explain_counts(executor, output,
                        fold_prefixes<Defects, RunState>(executor, continues.size, term, judge));
}

std::size_t count_reported_runs(Executor executor, Array continues, bool only_long) {
  const auto starts = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return starts_reported_run(continues, i, only_long); };
  return find_all(executor, continues.size, starts).count;
}

/// People expect each key once, as from a set. The first few thousand are enough to tell.
Findings check_repeats(Inspection& inspection, Items keys) {
  constexpr std::size_t most = 4096;
  const std::size_t count = std::min(keys.size, most);
  Array on_host = keys.numbers();
  if (!on_host.present()) {
    return {};
  }
  std::vector<std::uint8_t> bytes = inspection.executor.read(keys.data, count * keys.type.size);
  on_host.data = bytes.data();
  std::unordered_map<std::uint64_t, std::size_t> seen;
  for (std::size_t i = 0; i < count; ++i) {
    if (const auto [earlier, is_new] = seen.emplace(on_host.raw(i), i);
        !is_new && !Number::at(on_host, i).is_nan()) {
      return {make_note(
          Rule::surprise,
          concat(describe_element(Executor::host(), on_host, i), " repeats ", keys.name, '[',
                 earlier->second, "]: only equal keys that are adjacent are joined."),
          "sort the keys first, if each is to occur once.")};
    }
  }
  return {};
}

}  // namespace

Runs find_runs(Inspection& inspection) {
  const Items keys = inspection.input(inspection.call.keys_in);
  const Array numbers = keys.numbers();
  const bool by_functor = has_comparator(inspection.call);
  if (!(by_functor ? inspection.compare && keys.readable() : numbers.present())) {
    inspection.skip_validation(inspection.call.keys_in);
    return {keys, {}};
  }
  const Array continues = inspection.allocate("", KeyType::u8, keys.size);
  if (by_functor) {
    inspection.executor.fill(continues.data, 0, 1);
    inspection.apply(inspection.compare, keys.at(0), keys.at(1), continues.as<bool>() + 1,
                     keys.size - 1);
  } else {
    for_each_index(inspection.executor, keys.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
      continues.set_raw(i, i != 0 && Number::at(numbers, i - 1) == Number::at(numbers, i) ? 1 : 0);
    });
  }
  return {keys, continues};
}

Findings check_run_keys(Inspection& inspection, const Runs& runs) {
  const Items keys =
      inspection.result(inspection.call.keys_out,
                        inspection.extents.counts.value_or(std::array<std::size_t, 3>{})[0]);
  Findings findings = check_counts(inspection);
  const Call& call = inspection.call;
  if (call.primitive == Primitive::reduce_by_key && has_comparator(call)) {
    inspection.skip_validation("which of its keys names a run is not settled");
    return findings;
  }
  append(findings, check_placement(inspection, runs.keys, call.keys_out, runs.heads()));
  if (findings.empty() && description_of(inspection.call).run_outputs == RunOutputs::keys) {
    append(findings, check_repeats(inspection, keys));
  }
  return findings;
}

Expectation inspect_runs(Inspection& inspection) {
  const Call& call = inspection.call;
  const Runs runs = find_runs(inspection);
  if (!runs.continues.present()) {
    return {};
  }
  const bool only_long = description_of(call).run_outputs == RunOutputs::offsets_and_lengths;
  inspection.extents.counts = {count_reported_runs(inspection.executor, runs.continues, only_long),
                               0, 0};
  const Items values = inspection.input(call.values_in);

  const auto check = [&inspection, &call, runs, values, only_long] {
    const auto check_numbers = [&](const Operand& out, bool lengths) {
      const Array output = inspection.result(out).numbers();
      return output.present() ? check_run_numbers(inspection.executor, runs.continues, only_long,
                                                  output, lengths)
                              : inspection.skip_validation(out).findings;
    };
    Findings findings = only_long ? check_counts(inspection) : check_run_keys(inspection, runs);
    if (only_long) {
      append(findings, check_numbers(call.keys_out, false));
    }
    append(findings, description_of(call).run_outputs == RunOutputs::keys
                         ? check_placement(inspection, values, call.values_out, runs.heads())
                         : check_numbers(call.values_out, true));
    return findings;
  };
  return {{}, check};
}

}  // namespace cubscope
