# cubscope::check and cubscope::kernels need no other package.
include("${CMAKE_CURRENT_LIST_DIR}/cubscopeTargets.cmake")

# cubscope::main and cubscope::cases are there if what they need is. The component `harness`
# insists on them.
set(cubscope_missing "")
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
foreach(cubscope_package CUDAToolkit Threads benchmark fmt Libdw)
  # Two of these cannot even be looked for in a project that has only the CUDA language.
  if(CMAKE_CXX_COMPILER_LOADED)
    find_package(${cubscope_package} QUIET)
  endif()
  if(NOT ${cubscope_package}_FOUND)
    list(APPEND cubscope_missing ${cubscope_package})
  endif()
endforeach()
list(POP_FRONT CMAKE_MODULE_PATH)
if(CUDAToolkit_FOUND AND CUDAToolkit_VERSION VERSION_LESS 12.4)
  list(APPEND cubscope_missing "CUDA 12.4")
endif()

if(NOT cubscope_missing)
  include("${CMAKE_CURRENT_LIST_DIR}/CudaStandard.cmake")
  cubscope_allow_cuda_20()
  include("${CMAKE_CURRENT_LIST_DIR}/cubscopeHarnessTargets.cmake")
else()
  list(JOIN cubscope_missing ", " cubscope_missing)
  set(cubscope_NOT_FOUND_MESSAGE "cubscope::main and cubscope::cases need ${cubscope_missing}")
  if(cubscope_FIND_REQUIRED_harness)
    set(cubscope_FOUND FALSE)
  elseif(NOT cubscope_FIND_QUIETLY)
    message(STATUS "${cubscope_NOT_FOUND_MESSAGE}, and are left out")
  endif()
endif()
