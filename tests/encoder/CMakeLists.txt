plait_unit_test(encoder_test
  SOURCES
    analysis/analysis_test.cpp
    analysis/folding_test.cpp
    analysis/static_order_test.cpp
    problem/printer_test.cpp
    problem/slicing_test.cpp
    problem/validator_test.cpp
    sat/goals_test.cpp
    sat/memory_test.cpp
    sat/threads_test.cpp
  LIBRARIES plait_encoder)
