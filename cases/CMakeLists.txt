# Linking this brings in every case.
add_library(cubscope_cases INTERFACE)
add_library(cubscope::cases ALIAS cubscope_cases)

# An OBJECT library, because nothing refers to a case: an archive would be left out of the link.
function(cubscope_family name)
  list(TRANSFORM ARGN PREPEND "${name}/")
  cubscope_library(cases_${name} OBJECT SOURCES ${ARGN} PUBLIC cubscope::bench cubscope::kernels)
  target_link_libraries(cubscope_cases INTERFACE $<TARGET_OBJECTS:cubscope_cases_${name}>)
  add_dependencies(cubscope_cases cubscope_cases_${name})
endfunction()

cubscope_family(block_sort family.cpp device.cu global.cu resident.cu shared.cu)
cubscope_family(reduce family.cpp cub.cu host_std.cpp)
cubscope_family(scan family.cpp cub.cu host_std.cpp)
cubscope_family(select_indexed family.cpp cub.cu host_std.cpp kernel.cu thrust.cu)
cubscope_family(sort
  family.cpp cub_merge.cu cub_radix.cu cub_radix_double_buffer.cu host_std.cpp thrust.cu)
cubscope_family(topk family.cpp cub_sort.cu cub_topk.cu fast.cu heap.cu host_std.cpp read_floor.cu)

# RAFT brings a CCCL of its own, which only this file sees.
find_package(raft 26.10 CONFIG QUIET GLOBAL)
if(raft_FOUND)
  cubscope_library(cases_topk_raft STATIC SOURCES topk/raft.cu PRIVATE cubscope::bench raft::raft)
  target_link_libraries(cubscope_cases INTERFACE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,cubscope_cases_topk_raft>")
endif()

# Launching from the device needs -rdc=true, which changes the registers that CUB's kernels use.
# So such code is linked apart, with a copy of CUB in a namespace of its own.
function(cubscope_device_launches name source)
  cubscope_library(${name} STATIC SOURCES ${source} PUBLIC cubscope::bench)
  target_compile_definitions(cubscope_${name} PRIVATE CUB_WRAPPED_NAMESPACE=cubscope_cdp)
  set_target_properties(cubscope_${name} PROPERTIES
    CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
endfunction()

cubscope_device_launches(cases_topk_cdp topk/cdp.cu)
target_link_libraries(cubscope_cases INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,cubscope_cases_topk_cdp>")

add_subdirectory(misuse)
