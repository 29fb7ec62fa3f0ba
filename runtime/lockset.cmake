add_library(plait_lockset STATIC access_history.cpp lockset.cpp lockset_log.cpp)
