// Native functions that break the promise of --pure.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int hang(int x) { return pause() + x; }

int close_all(int x) { return close_range(0, ~0U, 0) + x; }

int read_input(int x) { return getchar() == EOF ? x : -1; }

int flood(int x) {
    static const char block[1 << 16];
    for (int count = 0; count < 1 << 10; ++count) {
        x += write(STDOUT_FILENO, block, sizeof block) + write(STDERR_FILENO, block, sizeof block) < 0;
    }
    return x;
}

int leave(int x) { exit(x - 1); }

int recurse(int x) {
    volatile char frame[512] = {0};
    return x == 0 ? 0 : recurse(x) + frame[0];
}

// Writes over every page in use of the memory that the program shares with plait.
int scribble(int x) {
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[4096], *start, *end; fgets(line, sizeof line, maps);) {
        if (strstr(line, "plait-channel") && sscanf(line, "%p-%p", &start, &end) == 2) {
            const long page = getpagesize();
            unsigned char *in_use = malloc((end - start) / page);
            mincore(start, end - start, in_use);
            for (long index = 0; index < (end - start) / page; ++index) {
                if (in_use[index] & 1) {
                    memset(start + index * page, 0xa5, page);
                }
            }
        }
    }
    return x;
}
