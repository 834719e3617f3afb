# From a thread's stack to the lines of a user's program.
cubscope_library(sites STATIC
  SOURCES
    sites/attribution.cpp
    sites/call_stacks.cpp
    sites/elf_symbols.cpp
    sites/symbolizer.cpp
    sites/tool_output.cpp
    sites/type_names.cpp
    sites/kernel_names.cpp
  PUBLIC cubscope::core)

# What the command shares with a checked program.
cubscope_library(ledger STATIC
  SOURCES
    runtime/finding_reader.cpp
    runtime/ledger.cpp
    runtime/settings.cpp
    rules/site_advice.cpp
  PUBLIC cubscope::sites)

# It reaches CUDA through a Platform, which tests replace.
cubscope_library(probe STATIC
  SOURCES
    inspections/batched_copy.cu
    inspections/by_operator.cpp
    inspections/comparator_laws.cpp
    inspections/elementwise.cu
    inspections/fold.cpp
    inspections/histogram.cu
    inspections/indexed.cu
    inspections/initial_value.cu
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
    inspections/sorted_ranges.cu
    inspections/ties.cu
    inspections/top_k.cu
    inspections/verdict.cu
    intrusions/reruns.cpp
    intrusions/waits.cpp
    rules/argument_rules.cpp
    rules/block_reports.cpp
    rules/contracts.cpp
    rules/kernel_pointers.cpp
    rules/known_allocations.cpp
    rules/memory_rules.cpp
    rules/pool_blocks.cpp
    rules/size_queries.cpp
    rules/stream_order.cpp
    rules/stream_uses.cpp
    runtime/checked_call.cpp
    runtime/checker.cpp
  PUBLIC cubscope::ledger cubscope::validators)

# What the command shares with a profiled program. It makes no CUDA call.
cubscope_library(recorder STATIC
  SOURCES
    profile/aliasing.cpp
    profile/recorder.cpp
    profile/signatures.cpp
    profile/table.cpp
  PUBLIC cubscope::ledger cubscope::validators)
set_target_properties(cubscope_ledger cubscope_probe cubscope_recorder cubscope_sites PROPERTIES
  POSITION_INDEPENDENT_CODE ON)
cubscope_run_on_every_gpu(cubscope_probe)

# The libraries that users' programs load. They lie beside the command, which passes them on.
cubscope_library(checker MODULE
  SOURCES
    intrusions/cupti_handover.cpp
    runtime/attach.cpp
    runtime/collective_monitor.cpp
    runtime/cuda_platform.cpp
    runtime/driver_calls.cpp
    runtime/kernel_parameters.cpp
    runtime/observer.cpp
  PRIVATE cubscope::probe CUDA::cupti)
cubscope_library(profiler MODULE
  SOURCES
    profile/input_copies.cpp
    profile/key_surveys.cu
    runtime/input_watch.cpp
    runtime/kernel_parameters.cpp
    runtime/kernel_times.cpp
    runtime/launch_reports.cpp
    runtime/profiled_calls.cpp
    runtime/profiler.cpp
  PRIVATE cubscope::recorder CUDA::cupti)
cubscope_run_on_every_gpu(cubscope_profiler)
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
  # For the annotations of a pool.
  target_include_directories(cubscope_check INTERFACE
    "$<${interface}:$<$<COMPILE_LANGUAGE:CXX>:${folder}>>")
endfunction()
put_first(BUILD_INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/headers")
put_first(BUILD_INTERFACE "${PROJECT_BINARY_DIR}/checked")
put_first(INSTALL_INTERFACE "$<INSTALL_PREFIX>/${installed_files}/checked")
# For the lines of a finding's callers. A build for debugging has more than these already.
target_compile_options(cubscope_check INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-optimize-sibling-calls>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<CONFIG:Debug,RelWithDebInfo>>>:-Xcompiler=-g1>")
target_compile_features(cubscope_check INTERFACE cuda_std_17)
add_dependencies(cubscope_check cubscope_checker)
