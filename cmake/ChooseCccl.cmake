# Sets cccl_headers to the include folders of CUBSCOPE_CCCL; to nothing for the toolkit's own.

set(cccl_headers "")
if(CUBSCOPE_CCCL)
  foreach(header cub/version.cuh thrust/version.h cuda/std/version)
    unset(folder)
    find_path(folder ${header} NO_CACHE NO_DEFAULT_PATH PATHS "${CUBSCOPE_CCCL}"
      PATH_SUFFIXES include/cccl include cub thrust libcudacxx/include)
    if(NOT folder)
      message(FATAL_ERROR
        "CUBSCOPE_CCCL=${CUBSCOPE_CCCL} has no ${header}. Give a prefix with CCCL, or a checkout.")
    endif()
    list(APPEND cccl_headers "${folder}")
  endforeach()
  list(REMOVE_DUPLICATES cccl_headers)
  message(STATUS "CCCL: ${cccl_headers}")
endif()

find_file(version_header cub/version.cuh NO_CACHE NO_DEFAULT_PATH
  PATHS ${cccl_headers} ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
if(version_header)
  file(STRINGS "${version_header}" cub_version REGEX "^#define CUB_VERSION ")
  string(REGEX MATCH "[0-9]+" cub_version "${cub_version}")
  if(cub_version LESS 200300)
    message(FATAL_ERROR "cubscope needs CUB 2.3 or later, and ${version_header} is ${cub_version}. "
      "Choose another with CUBSCOPE_CCCL.")
  elseif(cub_version GREATER_EQUAL 300600)
    message(NOTICE "cubscope knows CUB up to 3.5, and ${version_header} is ${cub_version}.")
  endif()
endif()
