# Linked into the checked program. It is forked for every run, so it maps as few libraries as it can.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS context)

add_library(plait_runtime SHARED
  bounds.cpp
  calendar.cpp
  call_natives.cpp
  cell_natives.cpp
  consistency.cpp
  control_hooks.cpp
  debugging.cpp
  ending.cpp
  events.cpp
  formatting.cpp
  guide.cpp
  heap.cpp
  inputs.cpp
  leaks.cpp
  lifetimes.cpp
  loop_hooks.cpp
  memory.cpp
  memory_hooks.cpp
  mutex_natives.cpp
  object_natives.cpp
  objects.cpp
  old_stores.cpp
  page_natives.cpp
  page_table.cpp
  ownerless_mutexes.cpp
  policy.cpp
  races.cpp
  recorder.cpp
  reuse.cpp
  scheduler.cpp
  serial_runs.cpp
  server.cpp
  store_buffer.cpp
  test_description.cpp
  thread.cpp
  thread_natives.cpp
  throw_natives.cpp
  tolerances.cpp
  value.cpp
  value_hooks.cpp)
set_target_properties(plait_runtime PROPERTIES OUTPUT_NAME plait-runtime)
target_compile_options(plait_runtime PRIVATE -fno-semantic-interposition)
target_link_libraries(plait_runtime PRIVATE
  plait_trace plait_axioms plait_linearizability plait_lockset Boost::context fmt::fmt-header-only)
target_link_options(plait_runtime PRIVATE
  -static-libstdc++ -static-libgcc LINKER:-z,now LINKER:-Bsymbolic-functions
  LINKER:--exclude-libs,ALL LINKER:--gc-sections)

configure_file(../hooks.h ${PROJECT_BINARY_DIR}/include/plait/hooks.h COPYONLY)
configure_file(../library/include/plait.h ${PROJECT_BINARY_DIR}/include/plait.h COPYONLY)
foreach(header IN ITEMS linearizable.h linearizable_cxx.h linearizable_natively.h)
  configure_file(../library/include/plait/${header} ${PROJECT_BINARY_DIR}/include/plait/${header}
    COPYONLY)
endforeach()
