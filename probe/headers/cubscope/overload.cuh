#pragma once

#include <cubscope/contract.cuh>

// The parts of a checked overload. It has CUB's own signature, followed by the caller's place. Its
// class derives from CUB's as `Base`, and defines CUBSCOPE_CLASS as its name.

#ifdef __CUDA_ARCH__
#define CUBSCOPE_ON_DEVICE true
#else
#define CUBSCOPE_ON_DEVICE false
#endif

// With -rdc=true these are device functions too, whose host part is never reached there.
#ifdef __NVCC__
#define CUBSCOPE_TEMPLATE _Pragma("nv_exec_check_disable") template
#else
#define CUBSCOPE_TEMPLATE template
#endif

// A call fits CUB's overload as well as ours. GCC takes the derived class's; clang must be told.
#ifdef __clang__
#define CUBSCOPE_PREFERRED __attribute__((enable_if(true, "")))
#else
#define CUBSCOPE_PREFERRED
#endif

#define CUBSCOPE_FUNCTION CUBSCOPE_PREFERRED CUB_RUNTIME_FUNCTION static cudaError_t
#define CUBSCOPE_FUNCTION_IF(...) \
  CUBSCOPE_PREFERRED CUB_RUNTIME_FUNCTION static ::std::enable_if_t<(__VA_ARGS__), cudaError_t>
#define CUBSCOPE_SCRATCH void *d_temp_storage, ::std::size_t &temp_storage_bytes
#define CUBSCOPE_STREAM cudaStream_t stream = nullptr, CUBSCOPE_SITE
#define CUBSCOPE_SITE ::cubscope::checked::Site site = ::cubscope::checked::Site::Here()

#define CUBSCOPE_IN(parameter) ::cubscope::checked::input(#parameter, parameter)
#define CUBSCOPE_OUT(parameter) ::cubscope::checked::output(#parameter, parameter)
#define CUBSCOPE_MAPPED(Type, parameter, function)    \
  ::cubscope::checked::mapped_input<Type>(#parameter, \
                                          ::cubscope::checked::mapped(parameter, function))
#define CUBSCOPE_TESTED(parameter, predicate) CUBSCOPE_MAPPED(bool, parameter, predicate)
#define CUBSCOPE_LIST(...) __VA_ARGS__

// A using-directive would make these clash with the user's global names.
#define CUBSCOPE_VOCABULARY                                                                        \
  using ::cubscope::checked::as_int, ::cubscope::checked::as_int_in_3_0,                           \
      ::cubscope::checked::Call, ::cubscope::checked::Contract, ::cubscope::checked::Operation,    \
      ::cubscope::checked::OutputValue, ::cubscope::checked::Plus, ::cubscope::checked::Primitive, \
      ::cubscope::checked::Tag, ::cubscope::checked::Value

/// The body. `arguments`, in parentheses, are those between the scratch and the stream.
#define CUBSCOPE_CHECK(Name, arguments, ...) \
  CUBSCOPE_CHECK_AS(#Name, (Name), arguments, __VA_ARGS__)

#define CUBSCOPE_CHECK_AS(name, function, arguments, ...)                                      \
  CUBSCOPE_VOCABULARY;                                                                         \
  const auto invoke = [&](void* scratch, ::std::size_t& bytes) {                               \
    return Base::CUBSCOPE_LIST function(scratch, bytes, CUBSCOPE_LIST arguments, stream);      \
  };                                                                                           \
  /* Not `if constexpr`: the device pass must see the host part to compile its kernels. */     \
  return CUBSCOPE_ON_DEVICE ? invoke(d_temp_storage, temp_storage_bytes)                       \
                            : (__VA_ARGS__)                                                    \
                                  .run_checked(CUBSCOPE_CLASS "::" name, site, d_temp_storage, \
                                               temp_storage_bytes, stream, invoke)
