cubscope_library(reports STATIC
  SOURCES
    annotations.cpp
    diagnosis.cpp
    diagnosis_text.cpp
    json.cpp
    result_file.cpp
    statistics.cpp
    table.cpp
    units.cpp
  PUBLIC cubscope::core
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
