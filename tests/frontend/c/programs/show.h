#include <stdio.h>

#define SHOW(value) printf("%d: %s = %lld\n", __LINE__, #value, (long long)(value))
#define SHOW_WIDE(value)                                                         \
    do {                                                                         \
        unsigned __int128 shown = (value);                                       \
        printf("%d: %llx %llx\n", __LINE__, (unsigned long long)(shown >> 64),   \
               (unsigned long long)shown);                                       \
    } while (0)
#define SHOW_REAL(value) printf("%d: %s = %a\n", __LINE__, #value, (double)(value))
