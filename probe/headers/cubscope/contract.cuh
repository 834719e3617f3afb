#pragma once

#include <cstddef>
#include <cstring>
#include <cub/util_type.cuh>
#include <cubscope/call.hpp>
#include <cubscope/library.hpp>
#include <cubscope/operands.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <functional>
#include <memory>
#include <type_traits>

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUBSCOPE_DEFAULT_STREAM cudaStreamPerThread
#else
#define CUBSCOPE_DEFAULT_STREAM cudaStreamLegacy
#endif

namespace cubscope::checked {

template <class Operator>
constexpr Operation operation_of = Operation::custom;
template <class T>
inline constexpr Operation operation_of<::cuda::std::plus<T>> = Operation::sum;
template <class T>
inline constexpr Operation operation_of<std::plus<T>> = Operation::sum;
template <class T>
inline constexpr Operation operation_of<::cuda::minimum<T>> = Operation::min;
template <class T>
inline constexpr Operation operation_of<::cuda::maximum<T>> = Operation::max;

template <class Void, class Function, class... Arguments>
struct ResultType {
  using type = void;
};
template <class Function, class... Arguments>
struct ResultType<std::void_t<::cuda::std::invoke_result_t<Function, Arguments...>>, Function,
                  Arguments...> {
  using type = std::decay_t<::cuda::std::invoke_result_t<Function, Arguments...>>;
};
/// `void` if the function does not take such arguments.
template <class Function, class... Arguments>
using Result = typename ResultType<void, Function, Arguments...>::type;

/// The type of a reduction's initial value, where the caller does not choose it.
template <class Input, class Output>
using OutputValue = std::conditional_t<std::is_void_v<Value<Output>>, Value<Input>, Value<Output>>;

using Plus = ::cuda::std::plus<>;

/// Passes types as an argument, which spares a chain of calls the keyword `template`.
template <class... Types>
struct Tag {};

/// A count that CUB may take as an `int`.
struct AsInt {
  std::int64_t given;
  bool narrows;
};

template <class Given>
AsInt as_int(Given given) {
  return {static_cast<std::int64_t>(given), true};
}

/// For the counts that later versions widen.
template <class Given>
AsInt as_int_in_3_0(Given given) {
  return {static_cast<std::int64_t>(given), CUB_VERSION < 300100};
}

template <class... Counts>
using IfIntegers = std::enable_if_t<(std::is_integral_v<Counts> && ...), int>;

/// Says what each parameter of a call is for; the library knows what that requires of it.
/// It keeps the addresses of its arguments, so it is built and checked in one expression.
class Contract {
 public:
  explicit Contract(Primitive primitive) { call_.primitive = primitive; }

  Contract& descending(bool yes) { return set(call_.descending, yes); }
  Contract& stable(bool yes) { return set(call_.stable, yes); }
  Contract& exclusive(bool yes) { return set(call_.exclusive, yes); }
  Contract& decomposed() { return set(call_.decomposed, true); }
  Contract& with(Operand Call::* role, const Operand& operand) { return set(call_.*role, operand); }

  Contract& keys(const Operand& in, const Operand& out) {
    return with(&Call::keys_in, in).with(&Call::keys_out, out);
  }
  Contract& values(const Operand& in, const Operand& out) {
    return with(&Call::values_in, in).with(&Call::values_out, out);
  }

  template <class Buffer>
  Contract& key_halves(const Buffer& buffer) {
    return keys(half("d_keys.Current()", buffer, 0), half("d_keys.Alternate()", buffer, 1));
  }
  template <class Buffer>
  Contract& value_halves(const Buffer& buffer) {
    return values(half("d_values.Current()", buffer, 0), half("d_values.Alternate()", buffer, 1));
  }

  Contract& counted_in(const Operand& count) { return with(&Call::count_out, count); }

  template <class Given>
  Contract& items(const Given& given, const char* name = "num_items") {
    return set(call_.items, count(name, given));
  }

  template <class Given, class Begins, class Ends>
  Contract& segments(const Given& given, const Begins& begins, const Ends& ends) {
    return set(call_.segments, count("num_segments", given))
        .with(&Call::begin_offsets, offsets("d_begin_offsets", begins))
        .with(&Call::end_offsets, offsets("d_end_offsets", ends));
  }

  Contract& bits(int begin, int end) {
    return set(call_.has_bits, true).set(call_.begin_bit, begin).set(call_.end_bit, end);
  }

  /// CUB accumulates in what the operator returns for an `Initial` and an `Item`.
  template <class Operator, class Item, class Initial>
  Contract& combined_by(const Operator& op, Tag<Item, Initial> /*types*/) {
    using Accumulator = Result<Operator, Initial, Item>;
    call_.operation = operation_of<Operator>;
    call_.accumulator = type_of<Accumulator>();
    if constexpr (operation_of<Operator> == Operation::custom && !std::is_void_v<Accumulator>) {
      if constexpr ((is_number<Accumulator> && is_number<Item>) ||
                    (kind_of<Accumulator>() == Kind::plain && std::is_same_v<Accumulator, Item>)) {
        call_.combine = {ApplyToPairs<Operator, Accumulator, Accumulator>::launch, &op};
      }
    }
    return *this;
  }

  template <class T>
  Contract& starting_from(const T& initial) {
    call_.initial_type = type_of<T>();
    call_.initial = std::addressof(initial);
    return *this;
  }

  template <class T, class Iterator>
  Contract& starting_from(const CUB_NS_QUALIFIER::FutureValue<T, Iterator>& initial) {
    call_.initial_type = type_of<T>();
    call_.future_initial.name = "init_value";
    if constexpr (std::is_pointer_v<Iterator> && sizeof(initial) == sizeof(Iterator)) {
      // A FutureValue is its iterator, but shows it only to device code.
      Iterator pointer = nullptr;
      std::memcpy(static_cast<void*>(&pointer), &initial, sizeof(initial));
      call_.future_initial = output("init_value", pointer);
    }
    return *this;
  }

  /// The operator is a sort's order, or else tells whether two keys are equal.
  template <class Operator, class Keys>
  Contract& compared_by(const Operator& op, Tag<Keys> /*iterator*/) {
    using Key = Value<Keys>;
    if constexpr (Rereading<Keys>::possible && std::is_trivially_copyable_v<Key> &&
                  !std::is_same_v<Operator, ::cuda::std::equal_to<>>) {
      call_.compare = {ApplyToPairs<Operator, Key, bool>::launch, &op};
    }
    return *this;
  }

  Contract& finds(Operation extremum, const Operand& index_out) {
    return set(call_.operation, extremum)
        .set(call_.finds_index, true)
        .with(&Call::keys_out, index_out);
  }

  /// For the outputs that hold a `KeyValuePair` of index and extremum.
  template <class Pairs>
  Contract& finds_pairs(Operation extremum, const Pairs& pairs) {
    Operand index = output("d_out", pairs);
    Operand value = index;
    if constexpr (is_contiguous<Pairs>) {
      using Pair = Value<Pairs>;
      using Index = typename Pair::Key;
      using Extremum = typename Pair::Value;
      index.type = value.type = {};
      if constexpr (std::is_same_v<Pair, CUB_NS_QUALIFIER::KeyValuePair<Index, Extremum>> &&
                    is_number<Index> && is_number<Extremum>) {
        index.type = type_of<Index>();
        index.member_offset = offsetof(Pair, key);
        value.type = type_of<Extremum>();
        value.member_offset = offsetof(Pair, value);
      }
    }
    return finds(extremum, index).with(&Call::values_out, value);
  }

  template <class Samples, class Counter, class Level>
  Contract& even_bins(const Samples& samples, int channels, int active, Counter* const* histograms,
                      const int* level_counts, const Level* lower, const Level* upper) {
    describe_image(samples, channels, active, histograms, level_counts);
    for (int i = 0; i < call_.image.active_channels; ++i) {
      call_.image.channel[i].lower = lower + i;
      call_.image.channel[i].upper = upper + i;
    }
    call_.image.level_type = type_of<Level>();
    return set(call_.accumulator, type_of<::cuda::std::common_type_t<Level, Value<Samples>>>());
  }

  template <class Samples, class Counter, class Level>
  Contract& range_bins(const Samples& samples, int channels, int active, Counter* const* histograms,
                       const int* level_counts, const Level* const* levels) {
    static constexpr const char* names[] = {"d_levels[0]", "d_levels[1]", "d_levels[2]",
                                            "d_levels[3]"};
    describe_image(samples, channels, active, histograms, level_counts);
    for (int i = 0; i < call_.image.active_channels; ++i) {
      call_.image.channel[i].levels = output(channels == 1 ? "d_levels" : names[i], levels[i]);
    }
    call_.image.level_type = type_of<Level>();
    return set(call_.accumulator, type_of<Level>());
  }

  template <class Given>
  Contract& rows(const Given& given, std::size_t row_bytes) {
    return set(call_.image.rows, count("num_rows", given)).set(call_.image.row_bytes, row_bytes);
  }

  /// `invoke(scratch, bytes)` makes the real call.
  template <class Invoke>
  cudaError_t run_checked(const char* api, Site site, void* scratch, std::size_t& bytes,
                          cudaStream_t stream, const Invoke& invoke) {
    const CheckCall check_call = checker();
    if (check_call == nullptr) {
      return invoke(scratch, bytes);
    }
    call_.api = api;
    call_.site = site;
    call_.cub_version = CUB_VERSION;
    call_.scratch = scratch;
    call_.scratch_bytes = &bytes;
    call_.stream = stream != nullptr ? stream : CUBSCOPE_DEFAULT_STREAM;
    call_.pending_error = cudaPeekAtLastError();
    call_.closure = &invoke;
    call_.invoke = [](const void* closure, void* storage, std::size_t& storage_bytes) {
      return (*static_cast<const Invoke*>(closure))(storage, storage_bytes);
    };
    return check_call(call_);
  }

 private:
  template <class T>
  Contract& set(T& field, const T& value) {
    field = value;
    return *this;
  }

  template <class Given>
  static Count count(const char* name, const Given& given) {
    const auto wide = static_cast<std::int64_t>(given);
    return {name, wide, wide};
  }

  static Count count(const char* name, AsInt count) {
    return {name, count.given, count.narrows ? static_cast<int>(count.given) : count.given};
  }

  template <class Samples, class Counter>
  void describe_image(const Samples& samples, int channels, int active, Counter* const* histograms,
                      const int* level_counts) {
    static constexpr const char* names[] = {"d_histogram[0]", "d_histogram[1]", "d_histogram[2]",
                                            "d_histogram[3]"};
    call_.values_in = input("d_samples", samples);
    Image& image = call_.image;
    image.channels = channels;
    image.active_channels = active < Image::max_channels ? active : Image::max_channels;
    for (int i = 0; i < image.active_channels; ++i) {
      image.channel[i].histogram = output(channels == 1 ? "d_histogram" : names[i], histograms[i]);
      image.channel[i].level_count = level_counts[i];
    }
  }

  template <class Buffer>
  static Operand half(const char* name, const Buffer& buffer, int from_current) {
    Operand operand = output(name, buffer.d_buffers[(buffer.selector ^ from_current) & 1]);
    operand.selector = &buffer.selector;
    return operand;
  }

  Call call_;
};

}  // namespace cubscope::checked
