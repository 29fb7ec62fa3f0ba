plait_unit_test(encoder_test SOURCES analysis_test.cpp search_test.cpp LIBRARIES plait_encoder)
