#include <algorithm>
#include <array>
#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"
#include "validators/multiset.hpp"

namespace cubscope::misuse::aliased_pairs {
namespace {

/// Sorts keys in 1..23 with their row numbers. Returns how many of those occur twice.
std::size_t sort(Fixture& fixture, int n, int end_bit, bool in_place) {
  auto* keys =
      fixture.upload<std::uint16_t>("keys", n, [](std::size_t i) { return 1 + (mix(i) % 23); });
  auto* values = fixture.upload<std::uint32_t>("values", n, [](std::size_t i) { return i; });
  auto* keys_out = in_place ? keys : fixture.allocate<std::uint16_t>("keys_out", n);
  auto* values_out = in_place ? values : fixture.allocate<std::uint32_t>("values_out", n);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, keys_out, values, values_out, n, 0,
                                           end_bit);
  });
  fixture.expect_sorted(keys, keys_out, values, values_out);
  return subtract(Fixture::executor(), {fixture.original(values)}, {fixture.array(values_out)})
      .duplicated.count;
}

void try_variation(Fixture& fixture, std::size_t row, std::size_t column) {
  constexpr std::array sizes{20, 7140, 44'850, 1 << 20, 1 << 24, 1 << 24};
  constexpr std::array end_bits{5, 8, 9, 16, 5};
  if (row + 1 == sizes.size()) {
    fixture.use_guard_pages();
  }
  if (const std::size_t twice =
          sort(fixture, sizes.at(row), end_bits.at(column), column + 1 < end_bits.size());
      twice != 0) {
    fixture.remark(concat(twice, " duplicated"));
  }
}

constexpr const char* cause =
    "The outputs are the inputs. A pass writes sorted items while other blocks have yet to read "
    "theirs.";
constexpr const char* fix =
    "Pass separate outputs, or use the DoubleBuffer overload and read Current().";

const Entry small({
    .name = "aliased-pairs-small",
    .rule = Rule::overlap,
    .symptom = "None on the small test; the same code fails on more data.",
    .cause = cause,
    .fix = fix,
    .wrong = [](Fixture& fixture) { sort(fixture, 7140, 5, true); },
    .fixed = [](Fixture& fixture) { sort(fixture, 7140, 5, false); },
});

const Entry large({
    .name = "aliased-pairs",
    .rule = Rule::overlap,
    .symptom = "Some values occur twice after SortPairs, and others are gone.",
    .cause = cause,
    .fix = fix,
    .wrong = [](Fixture& fixture) { sort(fixture, 1 << 20, 5, true); },
    .fixed = [](Fixture& fixture) { sort(fixture, 1 << 20, 5, false); },
    .investigation =
        Investigation{
            .title = "The same call by n and end_bit; the last column has separate outputs.",
            .rows = {"n = 20", "n = 7140", "n = 44850", "n = 2^20", "n = 2^24",
                     "2^24, guard pages"},
            .columns = {"end_bit 5", "end_bit 8", "end_bit 9", "end_bit 16", "5, separate"},
            .explanation = "Up to 8 bits take one pass, straight from the input to the output, "
                           "which is right only if all blocks have read before any writes. "
                           "From 9 to 16 bits take two, by way of the scratch, and the aliasing "
                           "does no harm. So the fault comes and goes with end_bit, "
                           "and the bit range gets the blame, though 5 bits are right once the "
                           "outputs are separate. A pass that meets other keys than it counted "
                           "also writes past the end, which faults if nothing is mapped there.",
        },
    .variation = try_variation,
});

}  // namespace
}  // namespace cubscope::misuse::aliased_pairs
