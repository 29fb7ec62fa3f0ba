find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_library(PLAIT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_path(PLAIT_CLANG_RESOURCES include/stddef.h
  PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR} NO_DEFAULT_PATH REQUIRED)

# Everything that needs no Clang header: the IR, its passes, and the printer.
add_library(plait_frontend_ir STATIC
  assembly/assembler.cpp
  assembly/assembly.cpp
  assembly/constraints.cpp
  assembly/execution.cpp
  assembly/expansion.cpp
  assembly/flags.cpp
  assembly/instruction.cpp
  assembly/interpreter.cpp
  assembly/machine.cpp
  assembly/meanings/arithmetic.cpp
  assembly/meanings/bits.cpp
  assembly/meanings/exchanges.cpp
  assembly/meanings/moves.cpp
  assembly/meanings/shifts.cpp
  assembly/meanings/system.cpp
  assembly/registers.cpp
  common/atomic_updates.cpp
  common/bit_builtins.cpp
  common/library_names.cpp
  common/memory_orders.cpp
  common/refusals.cpp
  common/startup.cpp
  common/wide_atomics.cpp
  common/tolerances.cpp
  common/verifier_conventions.cpp
  ir/builder.cpp
  ir/call_graph.cpp
  ir/circles.cpp
  ir/constants.cpp
  ir/counted_loops.cpp
  ir/exits.cpp
  ir/folding.cpp
  ir/graph.cpp
  ir/idle_values.cpp
  ir/ir.cpp
  ir/needs.cpp
  ir/locals.cpp
  ir/loops.cpp
  ir/passes.cpp
  ir/retries.cpp
  ir/shown_values.cpp
  ir/simplify.cpp
  ir/ssa.cpp
  orders/tunable.cpp
  parallel.cpp
  printing/copies.cpp
  printing/function_printer.cpp
  printing/instruction_printer.cpp
  printing/output.cpp
  printing/parts.cpp
  printing/printer.cpp)
target_include_directories(plait_frontend_ir SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend_ir PRIVATE LLVM fmt::fmt)

# The lowering of C++, which needs LLVM's headers but not Clang's.
add_library(plait_frontend_cxx STATIC
  cxx/function/accesses.cpp
  cxx/function/addresses.cpp
  cxx/function/calls.cpp
  cxx/function/computations.cpp
  cxx/function/control_flow.cpp
  cxx/function/frame.cpp
  cxx/function/function.cpp
  cxx/function/inline_assembly.cpp
  cxx/function/intrinsics.cpp
  cxx/function/lifetimes.cpp
  cxx/markers.cpp
  cxx/objects.cpp
  cxx/program.cpp
  cxx/rewriting/accesses.cpp
  cxx/rewriting/arithmetic_checks.cpp
  cxx/rewriting/bit_fields.cpp
  cxx/rewriting/conventions.cpp
  cxx/rewriting/lifetime_marks.cpp
  cxx/rewriting/local_uses.cpp
  cxx/rewriting/locals.cpp
  cxx/rewriting/probes.cpp
  cxx/rewriting/promotion.cpp
  cxx/rewriting/rewriter.cpp
  cxx/rewriting/scopes.cpp
  cxx/rewriting/tidying.cpp
  cxx/scalars.cpp
  cxx/source/debug_spellings.cpp
  cxx/source/names.cpp
  cxx/source/places.cpp
  cxx/source/sites.cpp
  cxx/source/types.cpp
  cxx/symbol_table.cpp
  cxx/unwinding.cpp)
target_include_directories(plait_frontend_cxx SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend_cxx PRIVATE plait_frontend_ir LLVM fmt::fmt)
target_compile_options(plait_frontend_cxx PRIVATE -O1)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(plait_frontend_cxx PRIVATE cxx/llvm_ir.hpp)
endif()

add_library(plait_frontend STATIC
  c/c_part.cpp
  c/crossings.cpp
  c/debug_types.cpp
  c/function/accesses.cpp
  c/function/aggregates.cpp
  c/function/allocas.cpp
  c/function/arithmetic.cpp
  c/function/atomic_accesses.cpp
  c/function/atomics.cpp
  c/function/builtins.cpp
  c/function/calls.cpp
  c/function/cleanups.cpp
  c/function/conditions.cpp
  c/function/current_function.cpp
  c/function/declarations.cpp
  c/function/end_pointers.cpp
  c/function/function.cpp
  c/function/initialisers.cpp
  c/function/inline_assembly.cpp
  c/function/invoker.cpp
  c/function/lvalues.cpp
  c/function/routes.cpp
  c/function/scalars.cpp
  c/function/scopes.cpp
  c/function/sizes.cpp
  c/function/statements.cpp
  c/function/survey.cpp
  c/function/unused_values.cpp
  c/function/variadics.cpp
  c/function/wide_aggregates.cpp
  c/linker.cpp
  c/probes.cpp
  c/program.cpp
  c/shapes.cpp
  c/symbols.cpp
  c/types.cpp
  cxx/generator.cpp
  cxx/syntax/bodies.cpp
  cxx/syntax/records.cpp
  instrument.cpp
  labels.cpp
  native_build.cpp
  orders/find_knobs.cpp
  orders/operations.cpp
  orders/rewrites.cpp
  orders/source_text.cpp
  parser.cpp)
target_include_directories(plait_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_frontend
  PRIVATE plait_frontend_cxx plait_frontend_ir ${PLAIT_CLANG_LIBRARY} LLVM fmt::fmt)
# Parsing happens inside Clang's library; optimising these files would only slow the build.
target_compile_options(plait_frontend PRIVATE -O1)
target_compile_definitions(plait_frontend PRIVATE
  PLAIT_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang" PLAIT_CLANG_RESOURCES="${PLAIT_CLANG_RESOURCES}")
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(plait_frontend PRIVATE c/clang_ast.hpp)
endif()
