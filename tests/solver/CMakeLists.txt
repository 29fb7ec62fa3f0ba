plait_unit_test(solver_test
  SOURCES bit_vector_test.cpp gates_test.cpp order_test.cpp sat_test.cpp
  LIBRARIES plait_solver)
