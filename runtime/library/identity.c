/* The ids of the process and of its user. */
#include "model.h"

enum { PROCESS_ID = 1000, USER_ID = 1000 };

#define PROCESS STAND_IN("The process id is 1000, and thread ids count up from there.")
#define USER STAND_IN("The user and group ids are 1000, and no user has an entry in passwd.")

PROCESS int getpid(void) {
    return PROCESS_ID;
}

PROCESS int getppid(void) {
    return PROCESS_ID - 1;
}

PROCESS int gettid(void) {
    return PROCESS_ID + (int)__plait_self();
}

USER int getuid(void) {
    return USER_ID;
}

USER int geteuid(void) {
    return USER_ID;
}

USER int getgid(void) {
    return USER_ID;
}

USER int getegid(void) {
    return USER_ID;
}

USER void* getpwuid(void) {
    return NULL;
}

USER int getpwuid_r(unsigned user, void* entry, char* texts, size_t size, void** found) {
    (void)user;
    (void)entry;
    (void)texts;
    (void)size;
    *found = NULL;
    return 0;
}
