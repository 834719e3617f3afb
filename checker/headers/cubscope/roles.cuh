#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// What an argument can be. Overloads with the same number of parameters are told apart by these.

namespace cubscope::checked {

struct Callable {
  void operator()();
};

template <class T>
struct BothCallable : T, Callable {};

/// The name is ambiguous exactly if `T` has an `operator()` too, whatever that takes.
template <class T, class = void>
constexpr bool has_call_operator = true;
template <class T>
inline constexpr bool has_call_operator<T, std::void_t<decltype(&BothCallable<T>::operator())>> =
    false;

template <class T>
constexpr bool can_be_called() {
  if constexpr (!std::is_class_v<T>) {
    return std::is_function_v<std::remove_pointer_t<T>>;
  } else if constexpr (std::is_convertible_v<T&, cudaStream_t>) {
    return false;
  } else if constexpr (std::is_final_v<T>) {
    return true;
  } else {
    return has_call_operator<T>;
  }
}

template <class... Types>
constexpr bool are_operators = (can_be_called<Types>() && ...);

template <class... Types>
constexpr bool are_iterators = (!std::is_arithmetic_v<Types> && ...);

/// Such as an atomic, which CUB takes where its parameter is a plain integer.
template <class T, class Plain = std::decay_t<T>>
constexpr bool is_count_in_place =
    std::conjunction_v<std::is_class<Plain>, std::is_convertible<T&, std::int64_t>,
                       std::negation<std::is_copy_constructible<Plain>>>;

template <class... Types>
constexpr bool are_counts =
    ((std::is_convertible_v<Types, std::int64_t> && !is_count_in_place<Types>) && ...);

/// A stream, an environment, or the literal 0.
template <class T>
constexpr bool is_environment = !can_be_called<std::decay_t<T>>();

}  // namespace cubscope::checked
