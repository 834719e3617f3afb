#pragma once

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <thrust/type_traits/unwrap_contiguous_iterator.h>

#include <cub/util_type.cuh>
#include <cubscope/call.hpp>
#include <cubscope/user_code.cuh>
#include <cuda/std/iterator>
#include <type_traits>

// Describes a user's types and iterators as run-time values.

struct __half;         // NOLINT(bugprone-reserved-identifier): CUDA's name.
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace cubscope::checked {

template <class T>
constexpr Kind kind_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return Kind::boolean;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    return std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double> ||
                       std::is_same_v<T, __half>) {
    return Kind::floating;
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return Kind::bfloat;
  } else {
    return std::has_unique_object_representations_v<T> ? Kind::plain : Kind::unknown;
  }
}

template <class T>
constexpr bool is_number = kind_of<T>() >= Kind::boolean;
template <>
inline constexpr bool is_number<void> = false;

template <class T>
inline char type_identity = 0;

template <class T>
Type type_of() {
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return {kind_of<T>(), sizeof(T), &type_identity<T>};
  }
}

template <class Iterator, class = void>
struct ValueType {
  using type = void;
};
template <class Iterator>
struct ValueType<Iterator,
                 std::void_t<typename ::cuda::std::iterator_traits<Iterator>::value_type>> {
  using type = std::remove_cv_t<typename ::cuda::std::iterator_traits<Iterator>::value_type>;
};
/// `void` for iterators that only take values.
template <class Iterator>
using Value = typename ValueType<Iterator>::type;

template <class Iterator>
constexpr bool is_contiguous = THRUST_NS_QUALIFIER::is_contiguous_iterator_v<Iterator>;

/// Predicates and transforms are sometimes called for their side effects, which must not happen
/// twice. One that is too loosely aligned to hold a pointer is taken to have none.
template <class Function>
constexpr bool holds_no_pointer = alignof(Function) < alignof(void*);

/// Whether the checker knows the iterator, and whether it may read through it once more. Only the
/// first may decide what is compiled: a lambda's layout differs between host and device.
template <class Iterator>
struct Rereading {
  static constexpr bool possible = is_contiguous<Iterator>;
  static constexpr bool harmless = possible;
};
template <class... Parameters>
struct Rereading<THRUST_NS_QUALIFIER::counting_iterator<Parameters...>> : Rereading<int*> {};
template <class... Parameters>
struct Rereading<THRUST_NS_QUALIFIER::constant_iterator<Parameters...>> : Rereading<int*> {};
template <class Function, class Iterator, class... Rest>
struct Rereading<THRUST_NS_QUALIFIER::transform_iterator<Function, Iterator, Rest...>> {
  static constexpr bool possible = Rereading<Iterator>::possible;
  static constexpr bool harmless = Rereading<Iterator>::harmless && holds_no_pointer<Function>;
};

/// The values of `function(iterator[i])`, for calls that take the two apart.
template <class Iterator, class Function>
struct Mapped {
  Iterator iterator;
  Function function;

  __device__ auto operator[](std::ptrdiff_t i) {
    // NOLINTNEXTLINE(misc-const-correctness): a function may take a reference that is not const.
    Value<Iterator> item = iterator[i];
    return function(item);
  }
};

template <class Iterator, class Function>
Mapped<Iterator, Function> mapped(const Iterator& iterator, const Function& function) {
  return {iterator, function};
}

template <class T, class Iterator>
void allow_reading(Operand& operand, const Iterator& iterator, bool harmless) {
  operand.type = harmless ? type_of<T>() : Type{};
  operand.read = harmless ? ReadItems<Iterator, T>::launch : nullptr;
  operand.iterator = &iterator;
}

template <class Iterator>
Operand output(const char* name, const Iterator& iterator) {
  Operand operand;
  // Values of this type make a sort one of keys alone.
  constexpr bool is_absent = std::is_same_v<Value<Iterator>, CUB_NS_QUALIFIER::NullType>;
  operand.name = is_absent ? nullptr : name;
  if constexpr (is_contiguous<Iterator> && !is_absent) {
    using T = Value<Iterator>;
    const volatile void* data = THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator(iterator);
    operand.type = type_of<T>();
    operand.data = const_cast<const void*>(data);
    operand.stride = sizeof(T);
    operand.alignment = alignof(T);
  }
  return operand;
}

template <class Iterator>
Operand input(const char* name, const Iterator& iterator) {
  Operand operand = output(name, iterator);
  if constexpr (!is_contiguous<Iterator> && Rereading<Iterator>::possible &&
                is_number<Value<Iterator>>) {
    allow_reading<Value<Iterator>>(operand, iterator, Rereading<Iterator>::harmless);
  }
  return operand;
}

/// It has the addresses of the iterator, and the values of the function converted to `T`.
template <class T, class Iterator, class Function>
Operand mapped_input(const char* name, const Mapped<Iterator, Function>& mapped) {
  Operand operand = output(name, mapped.iterator);
  operand.type = {};
  if constexpr (Rereading<Iterator>::possible && is_number<T>) {
    allow_reading<T>(operand, mapped, Rereading<Iterator>::harmless && holds_no_pointer<Function>);
  }
  return operand;
}

/// Every thread of a block reads its segment's offsets, so reading them again is always harmless.
template <class Iterator>
Operand offsets(const char* name, const Iterator& iterator) {
  Operand operand = output(name, iterator);
  if constexpr (!is_contiguous<Iterator> && is_number<Value<Iterator>>) {
    allow_reading<Value<Iterator>>(operand, iterator, true);
  }
  return operand;
}

}  // namespace cubscope::checked
