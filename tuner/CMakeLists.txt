cubscope_library(tuner STATIC
  SOURCES
    confirmation.cpp
    cub_spaces.cpp
    screening.cpp
    search.cpp
    selector.cpp
    space.cpp
    subject.cpp
    tuner.cpp
  PUBLIC cubscope::bench
  PRIVATE fmt::fmt Boost::headers)
