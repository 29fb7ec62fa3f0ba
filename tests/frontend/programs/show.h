#include <stdio.h>

#define SHOW(value) printf("%d: %s = %lld\n", __LINE__, #value, (long long)(value))
#define SHOW_WIDE(value)                                                         \
    do {                                                                         \
        unsigned __int128 wide = (value);                                        \
        printf("%d: %llx %llx\n", __LINE__, (unsigned long long)(wide >> 64),    \
               (unsigned long long)wide);                                        \
    } while (0)
#define SHOW_REAL(value) printf("%d: %s = %a\n", __LINE__, #value, (double)(value))
