# What `cmake --install` and CPack give. Nothing in it names the prefix, which may therefore move.
# A wheel has the component `wheel` in place of `harness` and `python`.

get_property(libraries GLOBAL PROPERTY cubscope_libraries)
# These need no other package, so they are exported apart.
set(header_only cubscope_core cubscope_kernels cubscope_check)
# No other project links the rest of these.
list(REMOVE_ITEM libraries ${header_only} cubscope_checker cubscope_driver_calls cubscope_profiler
  cubscope_rules cubscope_misuse_device_launch)
install(TARGETS cubscope ${header_only} EXPORT cubscopeTargets)
install(TARGETS ${libraries} EXPORT cubscopeHarnessTargets
  ARCHIVE DESTINATION ${installed_files} COMPONENT harness
  OBJECTS DESTINATION ${installed_files} COMPONENT harness)
install(TARGETS cubscope_checker cubscope_profiler DESTINATION ${installed_files})
if(TARGET cubscope_misuse)
  install(TARGETS cubscope_misuse DESTINATION ${installed_files})
endif()

function(install_python_package folder)
  install(TARGETS cubscope_calls DESTINATION ${folder} ${ARGN})
  install(DIRECTORY python/cubscope/ DESTINATION ${folder} ${ARGN} PATTERN __pycache__ EXCLUDE)
endfunction()
set(bundle "${PROJECT_SOURCE_DIR}/cmake/BundleLibraries.cmake")
if(TARGET cubscope_calls)
  install_python_package(${installed_files}/python/cubscope COMPONENT python)
  install_python_package(. COMPONENT wheel EXCLUDE_FROM_ALL)
  install(CODE [[set(CPACK_TEMPORARY_DIRECTORY "${CMAKE_INSTALL_PREFIX}")]] SCRIPT "${bundle}"
    COMPONENT wheel EXCLUDE_FROM_ALL)
else()
  install(CODE [[message(FATAL_ERROR "A wheel needs all the families.")]]
    COMPONENT wheel EXCLUDE_FROM_ALL)
endif()

install(DIRECTORY bench cases core gpu kernels reports tools validators DESTINATION ${installed_headers}
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN main.cpp PATTERN code_probe.cu
  REGEX "/(scripts|reference|__pycache__)$" EXCLUDE)
install(DIRECTORY checker/headers/ DESTINATION ${installed_files}/checked
  FILES_MATCHING PATTERN *.h PATTERN *.hpp PATTERN *.cuh PATTERN *.cfg)
# This header lies two folders below the library.
set(library_path
  [[std::string(__FILE__, sizeof(__FILE__) - sizeof("library_path.hpp")) + "../../libcubscope_checker.so"]])
configure_file(checker/headers/cubscope/library_path.hpp.in installed/library_path.hpp @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/installed/library_path.hpp"
  DESTINATION ${installed_files}/checked/cubscope)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/cubscope)
write_basic_package_version_file(cubscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT cubscopeTargets NAMESPACE cubscope:: DESTINATION ${package})
install(EXPORT cubscopeHarnessTargets NAMESPACE cubscope:: DESTINATION ${package} COMPONENT harness)
install(DIRECTORY cmake/ DESTINATION ${package} FILES_MATCHING PATTERN Check*.cmake)
configure_file(cmake/cubscopeConfig.cmake.in cubscopeConfig.cmake @ONLY)
install(FILES cmake/CudaStandard.cmake cmake/FindLibdw.cmake "${PROJECT_BINARY_DIR}/cubscopeConfig.cmake"
  "${PROJECT_BINARY_DIR}/cubscopeConfigVersion.cmake" DESTINATION ${package})

install(FILES cmake/completion.bash RENAME cubscope
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs examples reports/reference TYPE DOC)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Benchmarks NVIDIA's CUB primitives, and finds their misuse")
set(CPACK_PACKAGE_VENDOR "The cubscope maintainers")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It reports a time only for a result that it has checked.")
set(CPACK_PRE_BUILD_SCRIPTS "${bundle}")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Neither need come from a package.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1, cuda-toolkit | nvidia-cuda-toolkit")
include(CPack)
