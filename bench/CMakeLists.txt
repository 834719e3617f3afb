# Asked at every build, since the commit changes without CMake running again.
add_custom_target(cubscope_commit
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
    "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/generated/commit.hpp"
    -P "${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake"
  BYPRODUCTS generated/commit.hpp
  VERBATIM)

cubscope_library(bench STATIC
  SOURCES
    compile/cache.cpp
    compile/compiled_variant.cpp
    compile/compiler.cpp
    compile/toolchain.cpp
    data/allocation_watch.cpp
    data/generate.cu
    data/labels.cu
    data/segmentation.cu
    data/workspace.cpp
    input/binary_keys.cpp
    input/bracket_list.cpp
    input/key_file.cpp
    input/key_text.cpp
    input/npy.cpp
    input/text_keys.cpp
    input/text_table.cpp
    plan/axis.cpp
    plan/nearest.cpp
    plan/plan.cpp
    plan/registry.cpp
    run/build_info.cpp
    run/checked_trial.cpp
    run/code_probe.cu
    run/configuration_runner.cpp
    run/cub_version.cu
    run/device_code.cpp
    run/google_benchmark.cpp
    run/interrupts.cpp
    run/orphans.cpp
    run/process.cpp
    run/rounds.cpp
    run/shrink.cpp
    run/supervisor.cpp
    timing/bandwidth.cpp
    timing/gpu.cpp
    timing/kernel_trace.cpp
    timing/sampler.cpp
    timing/stream_gate.cu
    timing/streaming_read.cu
    timing/timer.cpp
  PUBLIC cubscope::reports cubscope::validators
  PRIVATE benchmark::benchmark Boost::headers fmt::fmt ${CMAKE_DL_LIBS})
add_dependencies(cubscope_bench cubscope_commit)
# What the cases of other projects need too.
target_compile_options(cubscope_bench INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
target_include_directories(cubscope_bench SYSTEM INTERFACE ${cccl_headers})

# Routes these calls through data/allocation_watch.cpp.
foreach(call cudaMalloc cudaMallocAsync cudaMallocManaged cudaFree)
  target_link_options(cubscope_bench INTERFACE "$<HOST_LINK:LINKER:--wrap=${call}>")
endforeach()
# The wrappers must be linked even if only a later archive allocates.
target_link_options(cubscope_bench INTERFACE "$<HOST_LINK:LINKER:--undefined=__wrap_cudaMalloc>")

# Without fused multiply-adds, the host and the device generate the same bits.
target_compile_options(cubscope_bench PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>")

list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
configure_file(run/build_settings.hpp.in generated/build_settings.hpp @ONLY)
target_include_directories(cubscope_bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
