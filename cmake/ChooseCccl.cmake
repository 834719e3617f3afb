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
