#pragma once

#include <cubscope/contract.cuh>
#include <cubscope/macros.cuh>
#include <cubscope/roles.cuh>

// The parts of a checked class of CUB's device calls. It derives from CUB's as `Base`, and defines
// CUBSCOPE_CLASS as its name. A function that it declares hides all of CUB's of that name, whose
// signatures differ between versions. Each takes counts and the stream as they come, and then the
// caller's place.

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
template <class Class, class Later>
struct Deferred {
  using Type = Class;
};

/// The words of conditions, for a class to inherit.
struct Conditions {
 protected:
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

/// Once for each name: a pointer of the type of CUB's function gets this, which no call can, as
/// nothing there tells `Status`.
#define CUBSCOPE_NAME(Name)                                                     \
  template <class... Explicit, class Status = void, class... Parameters,        \
            ::std::enable_if_t<::std::is_same_v<Status, cudaError_t>, int> = 0> \
  static Status Name(Parameters... parameters) {                                \
    return Name(parameters...);                                                 \
  }

#define CUBSCOPE_SIGNATURE(types, condition)                                             \
  CUBSCOPE_TEMPLATE<CUBSCOPE_LIST types, class Env = ::cubscope::checked::NoEnvironment, \
                    ::std::enable_if_t < (CUBSCOPE_LIST condition) &&                    \
                        ::cubscope::checked::is_environment<Env>,                        \
                    int> = 0 > CUB_RUNTIME_FUNCTION static cudaError_t

#define CUBSCOPE_BODY(Name, function, scratch, bytes, arguments, ...)                            \
  {                                                                                              \
    CUBSCOPE_VOCABULARY;                                                                         \
    using Cub = typename ::cubscope::checked::Deferred<Base, Env>::Type;                         \
    const auto invoke = [&]([[maybe_unused]] void* storage,                                      \
                            [[maybe_unused]] ::std::size_t& storage_bytes) -> cudaError_t {      \
      if constexpr (::cubscope::checked::names_no_stream<Env>) {                                 \
        return Cub::CUBSCOPE_LIST function(CUBSCOPE_LIST arguments);                             \
      } else {                                                                                   \
        return Cub::CUBSCOPE_LIST function(CUBSCOPE_LIST arguments, env);                        \
      }                                                                                          \
    };                                                                                           \
    ::std::size_t* const size = bytes;                                                           \
    ::std::size_t none = 0;                                                                      \
    /* Not `if constexpr`: the device pass must see the host part to compile its kernels. */     \
    return CUBSCOPE_ON_DEVICE ? invoke(scratch, size != nullptr ? *size : none)                  \
                              : (__VA_ARGS__)                                                    \
                                    .run_checked(CUBSCOPE_CLASS "::" #Name, site, scratch, size, \
                                                 ::cubscope::checked::stream_in(env), invoke);   \
  }

#define CUBSCOPE_WITH_SCRATCH(Name, function, types, condition, parameters, arguments, ...)  \
  CUBSCOPE_SIGNATURE(types, condition)                                                       \
  Name(void* d_temp_storage, ::std::size_t& temp_storage_bytes, CUBSCOPE_LIST parameters,    \
       Env&& env = {}, CUBSCOPE_IN_CUB_2(::cubscope::checked::Ignored = {}, ) CUBSCOPE_SITE) \
      CUBSCOPE_BODY(Name, function, d_temp_storage, &temp_storage_bytes,                     \
                    (storage, storage_bytes, CUBSCOPE_LIST arguments), __VA_ARGS__)

#define CUBSCOPE_WITHOUT_SCRATCH(Name, function, types, condition, parameters, arguments, ...) \
  CUBSCOPE_SIGNATURE(types, condition)                                                         \
  Name(CUBSCOPE_LIST parameters, Env&& env = {}, CUBSCOPE_SITE)                                \
      CUBSCOPE_BODY(Name, function, nullptr, nullptr, arguments, __VA_ARGS__)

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
