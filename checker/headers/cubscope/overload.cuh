#pragma once

#include <cubscope/contract.cuh>
#include <cubscope/macros.cuh>
#include <cubscope/roles.cuh>
#include <tuple>

// The parts of a checked class of CUB's device calls. It derives from CUB's as `Base`, and defines
// CUBSCOPE_CLASS as its name. A function that it declares hides all of CUB's of that name, whose
// signatures differ between versions. Each takes counts and the stream as they come, and then the
// caller's place. CUBSCOPE_NAME adds what stands in for CUB's own signature.

namespace cubscope::checked {

/// Where the caller gave no stream or environment.
struct NoEnvironment {};

/// CUB 2's `debug_synchronous`.
struct Ignored {
  Ignored() = default;
  template <class T, std::enable_if_t<std::is_same_v<T, bool>, int> = 0>
  __host__ __device__ Ignored(T /*flag*/) {}
};

template <class Environment, class Plain = std::decay_t<Environment>>
constexpr bool names_no_stream = std::is_same_v<Plain, NoEnvironment> ||
                                 std::is_null_pointer_v<Plain> || std::is_arithmetic_v<Plain>;

/// Puts off the search for a member, which not every version has, until it is called.
template <class Class, class... Later>
struct Deferred {
  using Type = Class;
};

template <class... Parameters>
std::tuple<Parameters...> parameters_of(cudaError_t (*)(Parameters...));

/// An index past the last wraps round, so that asking for too many is no hard error.
template <class Function, std::size_t index, class All = decltype(parameters_of(Function()))>
using Parameter = std::tuple_element_t<index % std::tuple_size_v<All>, All>;

template <class T>
decltype(auto) copyable(T&& argument) {
  if constexpr (is_count_in_place<T>) {
    return static_cast<std::int64_t>(argument);
  } else {
    return std::forward<T>(argument);
  }
}

/// The words of conditions, for a class to inherit.
struct Conditions {
 protected:
  /// The type of a count in braces, which has none of its own.
  using Braced = std::int64_t;

  template <class... Types>
  static constexpr bool operators = are_operators<Types...>;
  template <class... Types>
  static constexpr bool iterators = are_iterators<Types...>;
  template <class... Types>
  static constexpr bool counts = are_counts<Types...>;
};

}  // namespace cubscope::checked

// The user has been warned of a deprecated call by the build without the checker.
#define CUBSCOPE_BEGIN_CLASS                                                                     \
  CUB_NAMESPACE_BEGIN                                                                            \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"") \
      _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1215, 1444")
#define CUBSCOPE_END_CLASS \
  _Pragma("nv_diagnostic pop") _Pragma("GCC diagnostic pop") CUB_NAMESPACE_END

// `EACH(i)` for the parameters after the first, of a function that has so many.
#define CUBSCOPE_OF_5(EACH) EACH(1) EACH(2) EACH(3) EACH(4)
#define CUBSCOPE_OF_6(EACH) CUBSCOPE_OF_5(EACH) EACH(5)
#define CUBSCOPE_OF_7(EACH) CUBSCOPE_OF_6(EACH) EACH(6)
#define CUBSCOPE_OF_8(EACH) CUBSCOPE_OF_7(EACH) EACH(7)
#define CUBSCOPE_OF_9(EACH) CUBSCOPE_OF_8(EACH) EACH(8)
#define CUBSCOPE_OF_10(EACH) CUBSCOPE_OF_9(EACH) EACH(9)
#define CUBSCOPE_OF_11(EACH) CUBSCOPE_OF_10(EACH) EACH(10)
#define CUBSCOPE_OF_12(EACH) CUBSCOPE_OF_11(EACH) EACH(11)
#define CUBSCOPE_CUBS_TYPE(i) , class P##i = ::cubscope::checked::Parameter<Cubs, i>
#define CUBSCOPE_CUBS_PARAMETER(i) , P##i p##i
#define CUBSCOPE_CUBS_ARGUMENT(i) , p##i

/// What `Name<Explicit...>` means outside a call, if it names one function of CUB's: one of that
/// type. No call fits it, since none deduces the reference in `size_t&`. A pack cannot have a
/// default, so there is one for each number of parameters.
#define CUBSCOPE_ADDRESS(Name, OF)                                                                 \
  template <class... Explicit, ::std::enable_if_t<sizeof...(Explicit) != 0, int> = 0,              \
            class Cubs = decltype(&::cubscope::checked::Deferred<Base, Explicit...>::Type::        \
                                      template Name<Explicit...>) OF(CUBSCOPE_CUBS_TYPE),          \
            ::std::enable_if_t<                                                                    \
                ::std::is_same_v<Cubs, cudaError_t (*)(void* OF(CUBSCOPE_CUBS_PARAMETER))>, int> = \
                0>                                                                                 \
  static cudaError_t Name(void* p0 OF(CUBSCOPE_CUBS_PARAMETER)) {                                  \
    return Name(p0 OF(CUBSCOPE_CUBS_ARGUMENT));                                                    \
  }

/// Once for each name. A pointer of a given type gets the first, which no call can, as nothing
/// there tells `Status`. The second takes a count that cannot be copied.
///
/// The unnamed types take explicit arguments. They must not be a pack: GCC 12 corrupts its heap
/// when it looks for the one function of a name, and meets a template with two packs.
#define CUBSCOPE_NAME(Name)                                                                       \
  template <class = void, class = void, class = void, class = void, class = void, class = void,   \
            class = void, class = void, class = void, class Status = void, class... Parameters,   \
            ::std::enable_if_t<::std::is_same_v<Status, cudaError_t>, int> = 0>                   \
  static Status Name(Parameters... parameters) {                                                  \
    return Name(parameters...);                                                                   \
  }                                                                                               \
  template <class... Arguments,                                                                   \
            ::std::enable_if_t<(::cubscope::checked::is_count_in_place<Arguments> || ...), int> = \
                0>                                                                                \
  static cudaError_t Name(void* scratch, ::std::size_t& bytes, Arguments&&... arguments) {        \
    return Name(scratch, bytes, ::cubscope::checked::copyable(arguments)...);                     \
  }                                                                                               \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_5)                                                           \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_6)                                                           \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_7)                                                           \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_8)                                                           \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_9)                                                           \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_10)                                                          \
  CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_11) CUBSCOPE_ADDRESS(Name, CUBSCOPE_OF_12)

/// The last arguments are more template parameters.
#define CUBSCOPE_SIGNATURE(types, condition, ...)                                        \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class Env = ::cubscope::checked::NoEnvironment, \
                    __VA_ARGS__ ::std::enable_if_t < (CUBSCOPE_LIST condition) &&        \
                        ::cubscope::checked::is_environment<Env>,                        \
                    int> = 0 > CUB_RUNTIME_FUNCTION static

#define CUBSCOPE_BODY(Name, function, scratch, bytes, arguments, ...)                       \
  {                                                                                         \
    CUBSCOPE_VOCABULARY;                                                                    \
    using Cub = typename ::cubscope::checked::Deferred<Base, Env>::Type;                    \
    const auto invoke = [&]([[maybe_unused]] void* storage,                                 \
                            [[maybe_unused]] ::std::size_t& storage_bytes) -> cudaError_t { \
      if constexpr (::cubscope::checked::names_no_stream<Env>) {                            \
        return Cub::CUBSCOPE_LIST function(CUBSCOPE_LIST arguments);                        \
      } else {                                                                              \
        return Cub::CUBSCOPE_LIST function(CUBSCOPE_LIST arguments, env);                   \
      }                                                                                     \
    };                                                                                      \
    ::std::size_t* const size = bytes;                                                      \
    ::std::size_t none = 0;                                                                 \
    return CUBSCOPE_EITHER(invoke(scratch, size != nullptr ? *size : none),                 \
                           (__VA_ARGS__)                                                    \
                               .run_checked(CUBSCOPE_CLASS "::" #Name, site, scratch, size, \
                                            ::cubscope::checked::stream_in(env), invoke));  \
  }

// Template arguments alone must not single out either of these. The first has a parameter that only
// a call can tell, and the second exists only where CUB has it too.
#define CUBSCOPE_WITH_SCRATCH(Name, function, types, condition, parameters, arguments, ...)       \
  CUBSCOPE_SIGNATURE(types,                                                                       \
                     (CUBSCOPE_LIST condition && ::std::is_convertible_v<Bytes, ::std::size_t&>), \
                     class Bytes, )                                                               \
  cudaError_t Name(void* d_temp_storage, Bytes&& temp_storage_bytes, CUBSCOPE_LIST parameters,    \
                   Env&& env = {},                                                                \
                   CUBSCOPE_IN_CUB_2(::cubscope::checked::Ignored = {}, ) CUBSCOPE_SITE)          \
      CUBSCOPE_BODY(Name, function, d_temp_storage,                                               \
                    &static_cast<::std::size_t&>(temp_storage_bytes),                             \
                    (storage, storage_bytes, CUBSCOPE_LIST arguments), __VA_ARGS__)

#define CUBSCOPE_WITHOUT_SCRATCH(Name, function, types, condition, parameters, arguments, ...) \
  CUBSCOPE_SIGNATURE(types, condition, )                                                       \
  auto Name(CUBSCOPE_LIST parameters, Env&& env = {}, CUBSCOPE_SITE)                           \
      -> decltype(::cubscope::checked::Deferred<Base, Env>::Type::CUBSCOPE_LIST function(      \
          CUBSCOPE_LIST arguments)) CUBSCOPE_BODY(Name, function, nullptr, nullptr, arguments, \
                                                  __VA_ARGS__)

/// One overload, with scratch and, where CUB has environments, without. Its lists are in
/// parentheses: the template's parameters, a condition on those, the parameters between the scratch
/// and the stream, and their names. The rest makes its Contract.
#define CUBSCOPE_OVERLOAD(Name, ...) CUBSCOPE_OVERLOAD_OF(Name, (Name), __VA_ARGS__)
#define CUBSCOPE_OVERLOAD_OF(...)    \
  CUBSCOPE_WITH_SCRATCH(__VA_ARGS__) \
  CUBSCOPE_SINCE_3_1(CUBSCOPE_WITHOUT_SCRATCH(__VA_ARGS__))

/// The same for a call that has both forms in every version.
#define CUBSCOPE_BOTH_FORMS(Name, ...)             \
  CUBSCOPE_WITH_SCRATCH(Name, (Name), __VA_ARGS__) \
  CUBSCOPE_WITHOUT_SCRATCH(Name, (Name), __VA_ARGS__)
