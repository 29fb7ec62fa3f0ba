#pragma once

#include "mutex.h"

int pthread_cond_init(struct plait_condition* condition,
                      const struct plait_condition_attributes* attributes);
int pthread_cond_destroy(struct plait_condition* condition);
int pthread_cond_wait(struct plait_condition* condition, struct plait_mutex* mutex);
int pthread_cond_timedwait(struct plait_condition* condition, struct plait_mutex* mutex,
                           const struct plait_timespec* deadline);
int pthread_cond_signal(struct plait_condition* condition);
int pthread_cond_broadcast(struct plait_condition* condition);
