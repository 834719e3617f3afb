cubscope_library(reports STATIC
  SOURCES
    charts/charts.cpp
    charts/scale.cpp
    charts/svg.cpp
    document/document.cpp
    document/escape.cpp
    document/html.cpp
    document/junit.cpp
    document/markdown.cpp
    document/sheet.cpp
    document/text.cpp
    document/text_table.cpp
    files/atomic_file.cpp
    files/google_benchmark_json.cpp
    files/json.cpp
    files/json_text.cpp
    files/nvbench_json.cpp
    files/output_file.cpp
    files/read.cpp
    files/result_file.cpp
    model/baseline.cpp
    model/checks.cpp
    model/diagnosis.cpp
    model/kernels.cpp
    model/merge.cpp
    model/merge_checks.cpp
    model/name_pattern.cpp
    model/profile.cpp
    model/programs.cpp
    model/ranking.cpp
    model/results.cpp
    model/setup.cpp
    model/statistics.cpp
    model/tuning.cpp
    model/units.cpp
    pages/comparison_exports.cpp
    pages/comparison_page.cpp
    pages/family_figures.cpp
    pages/finding_blocks.cpp
    pages/history_page.cpp
    pages/overlay.cpp
    pages/plotted.cpp
    pages/profile_blocks.cpp
    pages/report_page.cpp
    pages/run_exports.cpp
    pages/sarif.cpp
    pages/scorecard_blocks.cpp
    pages/sharing.cpp
    pages/throughput_figures.cpp
    pages/tuning_blocks.cpp
    terminal/annotations.cpp
    terminal/diagnosis_text.cpp
    terminal/profile_text.cpp
    terminal/table.cpp
    terminal/tuning_text.cpp
    trends/base_levels.cpp
    trends/case_maker.cpp
    trends/comparison.cpp
    trends/conditions.cpp
    trends/counterparts.cpp
    trends/current_level.cpp
    trends/folders.cpp
    trends/history.cpp
    trends/kernel_changes.cpp
    trends/level_changes.cpp
    trends/pairing.cpp
    trends/ramp.cpp
    trends/ratio.cpp
    trends/remarks.cpp
    trends/scorecard.cpp
    trends/selection.cpp
    trends/site_totals.cpp
    trends/tolerance.cpp
    trends/whole_suite.cpp
  PUBLIC cubscope::core
  PRIVATE fmt::fmt Threads::Threads
    Boost::headers nlohmann_json::nlohmann_json)

# The reference results are compiled in, so that they go wherever the program goes.
foreach(card h100 h200)
  file(READ reference/${card}.json ${card})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference/${card}.json)
endforeach()
configure_file(files/reference_texts.hpp.in generated/reference_texts.hpp @ONLY)
target_include_directories(cubscope_reports PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
