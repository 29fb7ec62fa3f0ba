# AddressSanitizer and UBSan for all of plait's C++, the runtime in checked programs included.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
add_link_options("$<$<LINK_LANGUAGE:CXX>:${sanitizers}>")
# AddressSanitizer cannot see an overrun of a column in shared memory, but a span can.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Checked programs are linked without sanitizers, yet the sanitizer's library must come first in
# them. The loader puts an auxiliary library ahead of the one that names it.
function(plait_sanitize_runtime)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET library PARENT_PATH folder)
  target_link_options(plait_runtime PRIVATE
    -shared-libsan LINKER:--auxiliary,${library} LINKER:-rpath,${folder})
  target_sources(plait_runtime PRIVATE ${PROJECT_SOURCE_DIR}/tests/runtime/sanitizer_hooks.cpp)
endfunction()
cmake_language(DEFER CALL plait_sanitize_runtime)

# The test preset sends findings to files, since nobody reads what a checked program prints. Any
# such file fails the run of CTest, even if the test that caused it expected a crash.
set(findings "${PROJECT_SOURCE_DIR}/tests/runtime/findings")
file(CONFIGURE OUTPUT CTestCustom.cmake @ONLY CONTENT [[
set(CTEST_CUSTOM_PRE_TEST "\"@findings@\" clear \"@PROJECT_BINARY_DIR@\"")
set(CTEST_CUSTOM_POST_TEST "\"@findings@\" report \"@PROJECT_BINARY_DIR@\"")
]])
