cubscope_library(validators STATIC
  SOURCES
    bit_coverage.cu
    contents.cu
    executor.cpp
    extremes.cu
    guard_pages.cpp
    guarded_buffer.cu
    host_parts.cpp
    multiset.cu
    neighbours.cu
    order.cu
    overlap.cpp
    permutation.cpp
    segment_sums.cu
    selection.cu
    sums.cu
    topk.cu
  PUBLIC cubscope::core CUDA::cudart_static Threads::Threads)

cubscope_library(calls STATIC
  SOURCES
    calls/argument_rules.cpp
    calls/block_reports.cpp
    calls/checker.cpp
    calls/contracts.cpp
    calls/kernel_names.cpp
    calls/ledger.cpp
    calls/memory_rules.cpp
    calls/settings.cpp
    calls/site_advice.cpp
    calls/size_queries.cpp
    calls/stream_order.cpp
    inspections/arithmetic.cu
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
  PUBLIC cubscope::validators)
set_target_properties(cubscope_validators cubscope_calls PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The library that checked programs load. It lies beside the command, which passes it on to them.
cubscope_library(checker MODULE
  SOURCES
    runtime/attach.cpp
    runtime/block_mail.cpp
    runtime/cuda_platform.cpp
    runtime/driver_calls.cpp
    runtime/observer.cpp
  PRIVATE cubscope::calls CUDA::cupti)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map")
target_link_options(cubscope_checker PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,defs")
# A checked program may have loaded an older libstdc++ than this compiler's.
target_link_options(cubscope_checker PRIVATE -static-libstdc++)
set_target_properties(cubscope_checker PROPERTIES
  LINK_DEPENDS "${exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

# Linking cubscope::check puts the checked headers ahead of CUB's.
set(library_path "R\"path(${PROJECT_BINARY_DIR}/libcubscope_checker.so)path\"")
configure_file(checked/cubscope/library_path.hpp.in
  "${PROJECT_BINARY_DIR}/checked/cubscope/library_path.hpp" @ONLY)
cubscope_library(check INTERFACE PUBLIC ${CMAKE_DL_LIBS})
# nvcc gives the host compiler's own options before any -I. So the checked headers come first,
# whatever the order in which a project links this target and its CCCL.
function(put_first interface folder)
  target_compile_options(cubscope_check INTERFACE
    "$<${interface}:$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=\"-I${folder}\">>")
endfunction()
foreach(folder "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  put_first(BUILD_INTERFACE "${folder}/checked")
endforeach()
put_first(INSTALL_INTERFACE "$<INSTALL_PREFIX>/${installed_files}/checked")
target_compile_features(cubscope_check INTERFACE cuda_std_17)
add_dependencies(cubscope_check cubscope_checker)
