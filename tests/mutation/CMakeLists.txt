find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Hunting the mutants takes too long for every build, so this only keeps their table up to date.
add_test(NAME mutation:table
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mutate.py --check-table)
