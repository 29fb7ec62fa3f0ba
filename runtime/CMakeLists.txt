# What the checker and the checked program share.
add_library(plait_trace STATIC channel.cpp operators.cpp trace.cpp trace_check.cpp)

include(lockset.cmake)
add_subdirectory(library)
add_subdirectory(native)
add_subdirectory(graph)
