find_package(GTest 1.12 CONFIG REQUIRED)
include(GoogleTest)
# The tests take longer to optimise than to run.
add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-Og>")

add_library(fake_nvml MODULE bench/fake_nvml.cpp)
cubscope_compile_settings(fake_nvml)

add_library(fake_driver MODULE tools/fake_driver.cpp)
cubscope_compile_settings(fake_driver)
set_target_properties(fake_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake_driver)

add_library(python_frames MODULE probe/python_frames.cpp)
cubscope_compile_settings(python_frames)
target_link_libraries(python_frames PRIVATE cubscope::probe)

add_executable(unit_tests)
cubscope_sources(unit_tests
  bench/allocation_watch_test.cpp
  bench/cache_test.cpp
  bench/clock_monitor_test.cpp
  bench/generate_test.cpp
  bench/kernel_trace_test.cpp
  bench/key_text_test.cpp
  bench/plan_test.cpp
  bench/sampler_test.cpp
  bench/smaller_keys_test.cpp
  bench/text_layouts_test.cpp
  core/key_facts_test.cpp
  core/keys_test.cpp
  checker/accounting_test.cpp
  checker/advice_test.cpp
  checker/argument_rules_test.cpp
  checker/inspections_test.cpp
  checker/moving_inspections_test.cpp
  checker/iterators_test.cpp
  checker/ledger_test.cpp
  checker/lifetimes_test.cpp
  checker/signal_handlers_test.cpp
  checker/memory_tracking_test.cpp
  checker/sort_digest_test.cpp
  probe/attribution_test.cpp
  probe/framework_call_test.cpp
  probe/mapped_store_test.cpp
  probe/names_test.cpp
  profiler/copy_choice_test.cpp
  profiler/operator_sites_test.cpp
  profiler/recorder_test.cpp
  python/nan_runs_test.cpp
  reports/baseline_test.cpp
  reports/diagnosis_test.cpp
  reports/fuzz_target.cpp
  reports/json_test.cpp
  reports/level_changes_test.cpp
  reports/ratio_test.cpp
  reports/read_test.cpp
  reports/rolling_base_test.cpp
  reports/statistics_test.cpp
  reports/table_test.cpp
  tuner/search_test.cpp
  validators/memory_test.cpp
  validators/selection_test.cpp
  validators/sort_test.cpp
  validators/sums_test.cpp)
target_sources(unit_tests PRIVATE probe/type_layouts_test.cpp)
set_source_files_properties(probe/type_layouts_test.cpp PROPERTIES COMPILE_OPTIONS -g)
cubscope_compile_settings(unit_tests)
target_link_libraries(unit_tests
  PRIVATE cubscope::commands cubscope::rules cubscope::recorder cubscope::tuner GTest::gmock_main
    nlohmann_json::nlohmann_json)
# The tests run from the top of the checkout, which may be on another machine than the build.
target_compile_definitions(unit_tests PRIVATE FIXTURES="tests/fixtures" CORPUS="tests/reports/corpus")
add_dependencies(unit_tests fake_nvml)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

if(NOT CUBSCOPE_FAMILIES STREQUAL "all")
  message(STATUS "Of the tests only unit_tests is built, since the others need every family")
  return()
endif()

add_executable(kernel_tests
  kernels/candidate_heap_test.cpp
  kernels/contract_test.cpp
  kernels/device_segmented_sort_test.cpp
  kernels/device_sort_test.cpp
  kernels/device_topk_test.cpp
  kernels/planner_test.cpp
  kernels/shared_gpu.cu
  kernels/sort_call.cu
  kernels/sort_plan_test.cpp
  kernels/topk_call.cu)
cubscope_compile_settings(kernel_tests)
target_link_libraries(kernel_tests PRIVATE cubscope::bench cubscope::kernels GTest::gmock_main)
foreach(older 75 80)
  add_library(kernel_calls_${older} OBJECT kernels/sort_call.cu kernels/topk_call.cu)
  cubscope_compile_settings(kernel_calls_${older})
  cubscope_run_on_every_gpu(kernel_calls_${older} ${older})
  set_target_properties(kernel_calls_${older} PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_definitions(kernel_calls_${older} PRIVATE CUBSCOPE_KERNEL_BUILD=compute_${older})
  target_link_libraries(kernel_calls_${older} PRIVATE cubscope::bench cubscope::kernels)
  target_link_libraries(kernel_tests PRIVATE kernel_calls_${older})
endforeach()
gtest_discover_tests(kernel_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

add_executable(case_tests
  cases/collectives_test.cpp cases/planted_faults_test.cpp cases/sort_values_test.cpp
  profiler/advice_test.cpp profiler/python_trial_test.cpp tuner/spaces_test.cpp)
cubscope_compile_settings(case_tests)
target_link_libraries(case_tests
  PRIVATE cubscope::cases cubscope::commands cubscope::recorder cubscope::tuner GTest::gmock_main)
gtest_discover_tests(case_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

# The real command line over cases that go wrong on purpose.
add_executable(cubscope_faulty
  faulty/family.cpp faulty/gpu_variants.cu faulty/host_variants.cpp faulty/sums.cpp
  faulty/tuning.cpp)
cubscope_compile_settings(cubscope_faulty)
target_link_libraries(cubscope_faulty PRIVATE cubscope::main cubscope::tuner)

# A project that builds its own cases for another card than the one that runs them.
add_executable(cubscope_from_ptx faulty/sums.cpp)
cubscope_compile_settings(cubscope_from_ptx)
target_link_libraries(cubscope_from_ptx PRIVATE cubscope::main)
set_target_properties(cubscope_from_ptx PROPERTIES CUDA_ARCHITECTURES 75-virtual)

add_subdirectory(checker/programs)
add_subdirectory(profiler)
add_dependencies(play fake_driver)

# The Python beside pytest has pytest's modules; a version manager's shim often lacks them.
find_program(PYTEST NAMES pytest-3 pytest)
foreach(folder cases checker kernels probe profiler python tools tuner)
  add_test(NAME end_to_end.${folder}
    COMMAND "${PYTEST}" -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${folder}"
      "--build=${PROJECT_BINARY_DIR}" "--nvcc=${CMAKE_CUDA_COMPILER}")
  # Some of these fill the GPU or race a timeout.
  set_tests_properties(end_to_end.${folder} PROPERTIES
    RUN_SERIAL ON ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endforeach()
