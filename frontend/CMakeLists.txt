find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_library(PLAIT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_path(PLAIT_CLANG_RESOURCES include/stddef.h
  PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR} NO_DEFAULT_PATH REQUIRED)

# Everything that needs no Clang header: the IR, its passes, and the printer.
add_library(plait_frontend_ir STATIC
  assembly/assembly.cpp
  c/bit_builtins.cpp
  c/library_names.cpp
  c/scopes.cpp
  c/startup.cpp
  ir/builder.cpp
  ir/call_graph.cpp
  ir/constants.cpp
  ir/folding.cpp
  ir/graph.cpp
  ir/ir.cpp
  ir/locals.cpp
  ir/loops.cpp
  ir/passes.cpp
  ir/retries.cpp
  ir/shown_values.cpp
  ir/simplify.cpp
  ir/ssa.cpp
  printing/copies.cpp
  printing/function_printer.cpp
  printing/instruction_printer.cpp
  printing/output.cpp
  printing/printer.cpp)
target_include_directories(plait_frontend_ir SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend_ir PRIVATE LLVM fmt::fmt)

add_library(plait_frontend STATIC
  c/atomics.cpp
  c/calls.cpp
  c/debug_types.cpp
  c/expressions.cpp
  c/linker.cpp
  c/objects.cpp
  c/probes.cpp
  c/program.cpp
  c/statements.cpp
  c/survey.cpp
  c/types.cpp
  instrument.cpp
  native_build.cpp
  parser.cpp)
target_include_directories(plait_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend PRIVATE plait_frontend_ir ${PLAIT_CLANG_LIBRARY} LLVM fmt::fmt)
# Parsing happens inside Clang's library; optimising these files would only slow the build.
target_compile_options(plait_frontend PRIVATE -O1)
target_compile_definitions(plait_frontend PRIVATE
  PLAIT_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang" PLAIT_CLANG_RESOURCES="${PLAIT_CLANG_RESOURCES}")
