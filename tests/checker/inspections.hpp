#pragma once

#include "tests/support/fake_calls.hpp"

namespace cubscope {

using enum Severity;
using checked::Operation;

class Inspections : public FakeCalls {
 protected:
  using Outputs = std::vector<std::pair<Operand, Ints>>;

  Findings result_in(const Call& call, const Outputs& outputs) {
    return check(call, [&] {
      for (const auto& [operand, items] : outputs) {
        write(operand, items);
      }
    });
  }

  /// Spoils each item of each output in turn.
  void expect_only_this_passes(const Call& call, Outputs outputs) {
    EXPECT_THAT(result_in(call, outputs), IsEmpty());
    for (auto& [operand, items] : outputs) {
      for (int& item : items) {
        ++item;
        EXPECT_THAT(result_in(call, outputs), only(error, Rule::cub_bug, "wrong result"))
            << operand.name << '[' << &item - items.data() << ']';
        --item;
      }
    }
  }

  Call over_values(Primitive primitive, const Ints& items, Operation operation = Operation::sum) {
    Call call = call_of(primitive, std::ssize(items));
    call.values_in = buffer("d_in", items);
    call.values_out = buffer("d_out", Ints(items.size()));
    call.operation = operation;
    call.accumulator = type_of<int>();
    return call;
  }

  Call over_keys(Primitive primitive, const Ints& keys) {
    Call call = call_of(primitive, std::ssize(keys));
    call.keys_in = buffer("d_keys_in", keys);
    call.keys_out = buffer("d_keys_out", Ints(keys.size()));
    call.stable = true;
    return call;
  }

  Call with_positions(Call call) {
    call.values_in = buffer("d_values_in", Ints{0, 1, 2, 3, 4});
    call.values_out = buffer("d_values_out", Ints(5));
    return call;
  }

  Call counted(Call call) {
    call.count_out = buffer("d_count", Ints(2));
    return call;
  }

  Call in_segments(Call call, const Ints& begins, const Ints& ends) {
    call.segments = {"num_segments", std::ssize(begins), std::ssize(begins)};
    call.begin_offsets = buffer("d_begin_offsets", begins);
    call.end_offsets = buffer("d_end_offsets", ends);
    return call;
  }
};

}  // namespace cubscope
