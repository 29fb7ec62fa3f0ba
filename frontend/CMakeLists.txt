find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_library(PLAIT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_path(PLAIT_CLANG_RESOURCES include/stddef.h
  PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR} NO_DEFAULT_PATH REQUIRED)

# Everything that needs no Clang header: the IR, its passes, and the printer.
add_library(plait_frontend_ir STATIC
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
  lowering/assembly.cpp
  lowering/bit_builtins.cpp
  lowering/library_names.cpp
  lowering/scopes.cpp
  lowering/startup.cpp
  printing/copies.cpp
  printing/function_printer.cpp
  printing/instruction_printer.cpp
  printing/output.cpp
  printing/printer.cpp)
target_include_directories(plait_frontend_ir SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend_ir PRIVATE LLVM fmt::fmt)

add_library(plait_frontend STATIC
  instrument.cpp
  native_build.cpp
  parser.cpp
  lowering/atomics.cpp
  lowering/calls.cpp
  lowering/debug_types.cpp
  lowering/expressions.cpp
  lowering/linker.cpp
  lowering/objects.cpp
  lowering/probes.cpp
  lowering/program.cpp
  lowering/statements.cpp
  lowering/survey.cpp
  lowering/types.cpp)
target_include_directories(plait_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend PRIVATE plait_frontend_ir ${PLAIT_CLANG_LIBRARY} LLVM fmt::fmt)
# Parsing happens inside Clang's library; optimising these files would only slow the build.
target_compile_options(plait_frontend PRIVATE -O1)
target_compile_definitions(plait_frontend PRIVATE
  PLAIT_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang" PLAIT_CLANG_RESOURCES="${PLAIT_CLANG_RESOURCES}")
