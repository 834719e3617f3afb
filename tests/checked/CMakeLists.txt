# Users' programs, built as C++17 with the checker, and with warnings on in its headers too.
function(build_as_checked target)
  target_link_libraries(${target} PRIVATE cubscope::check CUDA::cudart_static)
  target_compile_definitions(${target} PRIVATE CUBSCOPE_WARN_IN_CHECKED_HEADERS)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra>")
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CUDA_STANDARD 17 COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})
endfunction()

add_executable(scenarios scenario.cpp)
target_include_directories(scenarios PRIVATE "${PROJECT_SOURCE_DIR}")
cubscope_batch(scenarios sorts blocks.cu collectives.cu merge_sorts.cu radix_sorts.cu segmented_sorts.cu)
cubscope_batch(scenarios others histograms.cu reductions.cu runtime.cu scans.cu selections.cu)

cubscope_batch(scenarios rest other_calls.cu thrust_calls.cu)

add_executable(callers callers.cu)
add_executable(other_architecture other_architecture.cu)
set_target_properties(other_architecture PROPERTIES CUDA_ARCHITECTURES 75-real)

add_library(wrapped_library SHARED spellings/wrapped_library.cu)
add_library(device_code STATIC spellings/device_code.cu)
set_target_properties(device_code PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
add_executable(spellings spellings/main.cu)
target_link_libraries(spellings PRIVATE device_code wrapped_library)

foreach(target scenarios callers other_architecture wrapped_library device_code spellings)
  build_as_checked(${target})
endforeach()
