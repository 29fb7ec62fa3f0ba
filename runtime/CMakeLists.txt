# What the checker and the checked program share.
add_library(plait_trace STATIC channel.cpp operators.cpp trace.cpp)

add_subdirectory(library)

include(lockset.cmake)
