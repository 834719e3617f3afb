# Linking this brings in every case.
cubscope_library(cases INTERFACE PUBLIC cubscope::bench cubscope::kernels)
if(CUBSCOPE_CHECK_ONLY)
  return()
endif()

# Nothing refers to a case, so the linker must be told to take it.
function(cubscope_link_cases library)
  target_link_libraries(cubscope_cases INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,cubscope::${library}>")
endfunction()

string(REPLACE "," ";" chosen "${CUBSCOPE_FAMILIES}")
set(families "")
set(sources "")

function(cubscope_family name)
  set(families ${families} ${name} PARENT_SCOPE)
  if(name IN_LIST chosen OR "all" IN_LIST chosen)
    list(TRANSFORM ARGN PREPEND "${name}/")
    set(sources ${sources} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

cubscope_family(adjacent_difference family.cu cub.cu host_std.cpp)
cubscope_family(arg_extreme family.cpp cub.cu host_std.cpp)
cubscope_family(batched_copy family.cu cub.cu host_std.cpp)
cubscope_family(block_load_store family.cu cub.cu)
cubscope_family(block_merge_sort cub.cu)
cubscope_family(block_reduce cub.cu)
cubscope_family(block_scan cub.cu)
cubscope_family(block_sort family.cpp device.cu global.cu resident.cu shared.cu)
cubscope_family(find family.cu cub.cu host_std.cpp)
cubscope_family(find_bound family.cu cub.cu host_std.cpp)
cubscope_family(for_each family.cu cub.cu host_std.cpp)
cubscope_family(histogram family.cu cub.cu host_std.cpp)
cubscope_family(merge family.cu cub.cu host_std.cpp)
cubscope_family(partition family.cpp cub.cu host_std.cpp)
cubscope_family(reduce family.cpp cub.cu host_std.cpp)
cubscope_family(reduce_by_key family.cpp cub.cu host_std.cpp)
cubscope_family(run_length family.cu cub.cu host_std.cpp)
cubscope_family(scan family.cpp cub.cu host_std.cpp)
cubscope_family(scan_by_key family.cpp cub.cu host_std.cpp)
cubscope_family(segmented_reduce family.cpp cub.cu cub_each.cu cub_for.cu host_std.cpp)
cubscope_family(segmented_scan family.cpp cub.cu host_std.cpp)
cubscope_family(segmented_sort family.cpp cub.cu cub_radix.cu fast.cu host_std.cpp)
cubscope_family(select family.cpp cub.cu host_std.cpp)
cubscope_family(select_indexed family.cpp cub.cu host_std.cpp kernel.cu thrust.cu)
cubscope_family(select_unique family.cu cub.cu host_std.cpp)
cubscope_family(sort
  family.cpp cub_merge.cu cub_radix.cu cub_radix_double_buffer.cu fast.cu host_std.cpp thrust.cu)
cubscope_family(topk
  family.cpp cub_batched.cu cub_sort.cu cub_topk.cu fast.cu heap.cu host_std.cpp read_floor.cpp)
cubscope_family(transform family.cu cub.cu host_std.cpp)
cubscope_family(warp_merge_sort cub.cu)
cubscope_family(warp_reduce cub.cu)
cubscope_family(warp_scan cub.cu)

# Takes the sources that match out of those that are left.
function(cubscope_batch_of name pattern)
  set(matching ${sources})
  list(FILTER matching INCLUDE REGEX "${pattern}")
  cubscope_batch(cubscope_families ${name} ${matching})
  list(FILTER sources EXCLUDE REGEX "${pattern}")
  set(sources ${sources} PARENT_SCOPE)
endfunction()

if(sources)
  cubscope_library(families STATIC PUBLIC cubscope::bench cubscope::kernels)
  cubscope_link_cases(families)
  list(APPEND sources collectives/tiled_problems.cpp)
  # Those that use the same kernels of CUB go together, so that each is compiled once.
  cubscope_batch_of(radix_sorts "^sort/(cub_radix|thrust)|cub_radix.cu|cub_sort.cu|device.cu")
  cubscope_batch_of(own_sorts "sort/fast.cu")
  cubscope_batch_of(collectives "^(block|warp)_.*\\.cu$")
  cubscope_batch_of(other_sorts "(sort|merge|topk)/.*\\.cu$")
  cubscope_batch_of(by_scan "^(partition|run_length|scan|select|reduce_by_key).*\\.cu$")
  cubscope_batch_of(other_primitives "\\.cu$")
  cubscope_batch_of(on_host "\\.cpp$")
endif()

list(REMOVE_ITEM chosen all ${families})
if(chosen)
  list(JOIN families ", " families)
  message(FATAL_ERROR "CUBSCOPE_FAMILIES has ${chosen}, but the families are ${families}.")
endif()

# Launching from the device needs -rdc=true, which changes the registers that CUB's kernels use.
# So such code is linked apart, with a copy of CUB in a namespace of its own.
function(cubscope_device_launches name source)
  cubscope_library(${name} STATIC SOURCES ${source} PUBLIC cubscope::bench)
  target_compile_definitions(cubscope_${name} PRIVATE CUB_WRAPPED_NAMESPACE=cubscope_cdp)
  set_target_properties(cubscope_${name} PROPERTIES
    CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
endfunction()

if(CUBSCOPE_FAMILIES MATCHES "all|topk")
  cubscope_device_launches(cases_topk_cdp topk/cdp.cu)
  cubscope_link_cases(cases_topk_cdp)

  # RAFT brings a CCCL of its own, which only this file sees.
  find_package(raft 26.10 CONFIG QUIET GLOBAL)
  if(raft_FOUND)
    cubscope_library(cases_topk_raft STATIC SOURCES topk/raft.cu PRIVATE cubscope::bench raft::raft)
    cubscope_link_cases(cases_topk_raft)
  endif()
endif()

add_subdirectory(misuse)
