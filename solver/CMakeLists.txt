find_path(CADICAL_INCLUDE_DIR cadical.hpp REQUIRED)
find_library(CADICAL_LIBRARY NAMES libcadical.a cadical REQUIRED)

add_library(plait_solver STATIC bit_vector.cpp gates.cpp order.cpp sat.cpp)
target_include_directories(plait_solver SYSTEM PRIVATE ${CADICAL_INCLUDE_DIR})
target_link_libraries(plait_solver PRIVATE ${CADICAL_LIBRARY})
