# What the command shares with a checked program.
cubscope_library(ledger STATIC
  SOURCES
    runtime/ledger.cpp
    runtime/settings.cpp
    rules/kernel_names.cpp
    rules/site_advice.cpp
  PUBLIC cubscope::core)

# It reaches CUDA through a Platform, which tests replace.
cubscope_library(probe STATIC
  SOURCES
    inspections/comparator_laws.cpp
    inspections/fold.cpp
    inspections/histogram.cu
    inspections/inspection.cu
    inspections/keys.cu
    inspections/merge_sort.cu
    inspections/operator_laws.cpp
    inspections/placement.cu
    inspections/radix_sort.cpp
    inspections/rounding.cpp
    inspections/runs.cu
    inspections/segment_list.cpp
    inspections/selection.cu
    inspections/sort_digest.cu
    rules/argument_rules.cpp
    rules/block_reports.cpp
    rules/contracts.cpp
    rules/memory_rules.cpp
    rules/size_queries.cpp
    rules/stream_order.cpp
    runtime/checker.cpp
  PUBLIC cubscope::ledger cubscope::validators)

# What the command shares with a profiled program. It makes no CUDA call.
cubscope_library(recorder STATIC
  SOURCES
    profile/aliasing.cpp
    profile/recorder.cpp
    profile/signatures.cpp
    profile/table.cpp
    profile/type_names.cpp
    runtime/call_stacks.cpp
  PUBLIC cubscope::ledger cubscope::validators)
set_target_properties(cubscope_ledger cubscope_probe cubscope_recorder PROPERTIES
  POSITION_INDEPENDENT_CODE ON)

# The libraries that users' programs load. They lie beside the command, which passes them on.
cubscope_library(checker MODULE
  SOURCES
    runtime/attach.cpp
    runtime/collective_monitor.cpp
    runtime/cuda_platform.cpp
    runtime/driver_calls.cpp
    runtime/observer.cpp
  PRIVATE cubscope::probe CUDA::cupti)
cubscope_library(profiler MODULE
  SOURCES
    profile/input_copies.cpp
    profile/key_surveys.cu
    runtime/input_watch.cpp
    runtime/kernel_times.cpp
    runtime/profiled_calls.cpp
    runtime/profiler.cpp
  PRIVATE cubscope::recorder CUDA::cupti)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map")
foreach(library cubscope_checker cubscope_profiler)
  target_link_options(${library} PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,defs")
  # The program may have loaded an older libstdc++ than this compiler's.
  target_link_options(${library} PRIVATE -static-libstdc++)
  set_target_properties(${library} PROPERTIES
    LINK_DEPENDS "${exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
endforeach()

# Linking cubscope::check puts the checked headers ahead of CUB's.
set(library_path "R\"path(${PROJECT_BINARY_DIR}/libcubscope_checker.so)path\"")
configure_file(headers/cubscope/library_path.hpp.in
  "${PROJECT_BINARY_DIR}/checked/cubscope/library_path.hpp" @ONLY)
cubscope_library(check INTERFACE PUBLIC ${CMAKE_DL_LIBS})
# nvcc gives the host compiler's own options before any -I. So the checked headers come first,
# whatever the order in which a project links this target and its CCCL.
function(put_first interface folder)
  target_compile_options(cubscope_check INTERFACE
    "$<${interface}:$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=\"-I${folder}\">>")
endfunction()
put_first(BUILD_INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/headers")
put_first(BUILD_INTERFACE "${PROJECT_BINARY_DIR}/checked")
put_first(INSTALL_INTERFACE "$<INSTALL_PREFIX>/${installed_files}/checked")
target_compile_features(cubscope_check INTERFACE cuda_std_17)
add_dependencies(cubscope_check cubscope_checker)
