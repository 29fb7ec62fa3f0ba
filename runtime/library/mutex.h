#pragma once

#include "model.h"

int pthread_mutex_init(struct plait_mutex* mutex, const struct plait_mutex_attributes* attributes);
int pthread_mutex_destroy(struct plait_mutex* mutex);
int pthread_mutex_lock(struct plait_mutex* mutex);
int pthread_mutex_trylock(struct plait_mutex* mutex);
int pthread_mutex_timedlock(struct plait_mutex* mutex, const struct plait_timespec* deadline);
int pthread_mutex_unlock(struct plait_mutex* mutex);
