add_library(plait_exploration STATIC exploration.cpp portfolio.cpp run_log.cpp)
target_link_libraries(plait_exploration PUBLIC plait_encoder)
