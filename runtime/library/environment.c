/* As in glibc, the functions that change the environment take a lock and `getenv` does not, so it
 * races with them. */
#include "environment.h"

#include "model.h"
#include "text.h"

#define ENVIRONMENT STAND_IN("The environment is empty at the start.")

char* strchr(const char* text, int letter);

static char* no_variables[1];

char** __environ = no_variables;
extern char** environ __attribute__((alias("__environ")));

/* The last array that was made here. Its address is the lock's key. */
static char** own_variables;

static void* allocate(size_t size) {
    return __plait_allocate(size, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
}

static _Bool defines(const char* variable, const char* name, size_t length) {
    return strncmp(variable, name, length) == 0 && variable[length] == '=';
}

/* The variable's place, or else the null at the end; null if there is no array. */
static char** find_variable(const char* name, size_t length) {
    char** place = __environ;
    while (place && *place && !defines(*place, name, length)) {
        place++;
    }
    return place;
}

ENVIRONMENT char* getenv(const char* name) {
    size_t length = strlen(name);
    char** place = ENVIRONMENT_CAN_CHANGE && length != 0 ? find_variable(name, length) : NULL;
    char* variable = place ? *place : NULL;
    return variable ? variable + length + 1 : NULL;
}

char* secure_getenv(const char* name) {
    return getenv(name);
}

static void replace_array(char** variables) {
    if (own_variables) {
        __plait_free(own_variables, PLAIT_NOT_FROM_MALLOC);
    }
    __environ = own_variables = variables;
}

/* `place` is what `find_variable` gave. */
static void put_variable(char** place, char* variable) {
    if (place && *place) {
        *place = variable;
        return;
    }
    size_t count = place - __environ;
    char** longer = allocate((count + 2) * sizeof *longer);
    __builtin_memcpy(longer, __environ, count * sizeof *longer);
    longer[count] = variable;
    longer[count + 1] = NULL;
    replace_array(longer);
}

static _Bool is_name(const char* name) {
    return name && *name && !strchr(name, '=');
}

/* The text is never freed, since `getenv` may have returned it. */
ENVIRONMENT int setenv(const char* name, const char* value, int overwrites) {
    if (!is_name(name)) {
        return fail_with(PLAIT_EINVAL);
    }
    size_t length = strlen(name);
    size_t value_size = strlen(value) + 1;
    __plait_lock(&own_variables);
    char** place = find_variable(name, length);
    if (overwrites || !place || !*place) {
        char* variable = allocate(length + 1 + value_size);
        __builtin_memcpy(variable, name, length);
        variable[length] = '=';
        __builtin_memcpy(variable + length + 1, value, value_size);
        put_variable(place, variable);
    }
    __plait_unlock(&own_variables);
    return 0;
}

ENVIRONMENT int unsetenv(const char* name) {
    if (!is_name(name)) {
        return fail_with(PLAIT_EINVAL);
    }
    size_t length = strlen(name);
    __plait_lock(&own_variables);
    for (char** place; (place = find_variable(name, length)) && *place;) {
        for (; *place; place++) {
            place[0] = place[1];
        }
    }
    __plait_unlock(&own_variables);
    return 0;
}

int putenv(char* variable) {
    const char* sign = strchr(variable, '=');
    if (!sign) {
        unsetenv(variable);
        return 0;
    }
    __plait_lock(&own_variables);
    put_variable(find_variable(variable, sign - variable), variable);
    __plait_unlock(&own_variables);
    return 0;
}

int clearenv(void) {
    __plait_lock(&own_variables);
    if (__environ == own_variables) {
        replace_array(NULL);
    } else {
        __environ = NULL;
    }
    __plait_unlock(&own_variables);
    return 0;
}
