cubscope_library(reports STATIC
  SOURCES
    annotations.cpp
    atomic_file.cpp
    charts/charts.cpp
    charts/scale.cpp
    charts/svg.cpp
    checks.cpp
    diagnosis.cpp
    diagnosis_text.cpp
    document/document.cpp
    document/escape.cpp
    document/html.cpp
    document/junit.cpp
    document/markdown.cpp
    document/output_file.cpp
    document/sheet.cpp
    document/text.cpp
    input/google_benchmark_json.cpp
    input/json_text.cpp
    input/nvbench_json.cpp
    input/read.cpp
    json.cpp
    merge.cpp
    output_guard.cpp
    pages/comparison_page.cpp
    pages/finding_blocks.cpp
    pages/history_page.cpp
    pages/overlay.cpp
    pages/report_page.cpp
    pages/run_exports.cpp
    pages/speed_figures.cpp
    programs.cpp
    ranking.cpp
    result_file.cpp
    setup.cpp
    statistics.cpp
    table.cpp
    trends/comparison.cpp
    trends/estimate.cpp
    trends/history.cpp
    trends/level_changes.cpp
    trends/ramp.cpp
    trends/ratio.cpp
    units.cpp
  PUBLIC cubscope::core
  PRIVATE fmt::fmt Threads::Threads
    $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
