cmake_minimum_required(VERSION 3.25)
project(plait VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree is laid out like an installed one, so plait finds its parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wshadow)
include_directories(${PROJECT_SOURCE_DIR})

option(PLAIT_MPI "Build plait-mpi too, as the tests need" ON)
option(PLAIT_SANITIZE "Build with AddressSanitizer and UBSan, and build the fuzzers" OFF)
if(PLAIT_SANITIZE)
  include(cmake/sanitize.cmake)
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(frontend)
add_subdirectory(runtime)
add_subdirectory(solver)
add_subdirectory(encoder)
add_subdirectory(search)
add_subdirectory(drivers)
include(cmake/install.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
