cubscope_library(reports STATIC
  SOURCES
    annotations.cpp
    diagnosis.cpp
    diagnosis_text.cpp
    json.cpp
    merge.cpp
    result_file.cpp
    setup.cpp
    statistics.cpp
    table.cpp
    units.cpp
  PUBLIC cubscope::core
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
