add_library(plait_graph STATIC event_graph.cpp merge.cpp terms.cpp)
target_link_libraries(plait_graph PUBLIC plait_trace)
