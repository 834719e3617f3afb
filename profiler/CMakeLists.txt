# What the command shares with a profiled program. It makes no CUDA call.
cubscope_library(recorder STATIC
  SOURCES
    runtime/aliased_sort.cpp
    runtime/copy_choice.cpp
    runtime/cub_kernels.cpp
    runtime/observed_call.cpp
    runtime/recorder.cpp
    runtime/signatures.cpp
    runtime/table.cpp
    runtime/torch_kernels.cpp
  PUBLIC cubscope::probe cubscope::gpu)
set_target_properties(cubscope_recorder PROPERTIES POSITION_INDEPENDENT_CODE ON)

cubscope_injected_library(profiler
  SOURCES
    runtime/input_copies.cpp
    runtime/input_watch.cpp
    runtime/kernel_times.cpp
    runtime/key_surveys.cu
    runtime/launch_reports.cpp
    runtime/profiler.cpp
  PRIVATE cubscope::recorder)
cubscope_run_on_every_gpu(cubscope_profiler)

# Apart, since a test's source is made with it.
cubscope_library(alternatives STATIC
  SOURCES advice/advice_code.cpp advice/alternatives.cpp
  PUBLIC cubscope::core
  PRIVATE fmt::fmt)

# What the command makes of the records, once the program has ended.
cubscope_library(profiles STATIC
  SOURCES
    advice/advice.cpp
    advice/captured_call.cpp
    advice/python_trial.cpp
    advice/site_workload.cpp
    advice/trial_plan.cpp
    advice/tuning_hint.cpp
    sites/bundles.cpp
    sites/copy_weights.cpp
    sites/kernel_source.cpp
    sites/observation.cpp
    sites/operator_sites.cpp
    sites/site_spec.cpp
    sites/sites.cpp
  PUBLIC cubscope::alternatives cubscope::bench cubscope::recorder
  PRIVATE fmt::fmt Boost::headers nlohmann_json::nlohmann_json)
