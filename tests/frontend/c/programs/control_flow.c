// Jumps of every kind, and what they do to scopes.
#include <alloca.h>
#include <stdlib.h>

#include "show.h"

static void duff(char* to, const char* from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
        case 0:
            do {
                *to++ = *from++;
                case 3: *to++ = *from++;
                case 2: *to++ = *from++;
                case 1: *to++ = *from++;
            } while (--rounds > 0);
    }
}

static int tangled(int n) {
    int sum = 0;
    if (n & 1) goto odd;
    if (n & 2) goto inner;
even:
    sum += n;
    for (int i = 0; i < 2; i++) sum ^= i;
inner:
    sum *= 3;
odd:
    if (--n > 0) goto *(n % 3 ? &&even : &&inner);
    return sum;
}

static int classify(long x) {
    switch (x) {
        int skipped[2];
        case -9 ... -1: return -1;
        default: skipped[0] = 7; x = skipped[0];
        case 0: return x;
        case 1L << 40: break;
        case 'a' ... 'z': switch (x) { case 'q': return 17; }
    }
    return 99;
}

static int interpret(const char* code) {
    static void* const table[] = {&&stop, &&twice, &&more};
    static const int offsets[] = {0, &&twice - &&stop};
    int value = 1;
    goto *(&&stop + offsets[1]);
twice:
    value *= 2;
    goto *table[*code++ - '0'];
more:
    value++;
    goto *table[*code++ - '0'];
stop:
    return value;
}

static void report(int* value) { SHOW(*value); }

static int cleanups(int n) {
    __attribute__((cleanup(report))) int outer = 1;
again:
    for (int i = 0; i < 4; i++) {
        __attribute__((cleanup(report))) int inner = 10 * n + i;
        char row[i + 1];
        row[i] = 1;
        if (i == 0) continue;
        if (n == 1) break;
        if (n-- == 2) goto again;
        outer += ({ if (n == 4) return outer + row[i]; 2; });
    }
    return outer++;
}

static int kept_across_a_backward_jump(void) {
    int* earlier = 0;
    int rounds = 0;
top:;
    int cell;
    if (rounds++ == 0) {
        earlier = &cell;
        goto top;
    }
    *earlier = 5;
    return cell;
}

static int swaps(int rounds) {
    int a = 1, b = 2, c = 3;
    while (rounds--) {
        int t = a;
        a = b, b = c, c = t;
    }
    return a * 100 + b * 10 + c;
}

static long stacked(int n) {
    long* cells[4];
    for (int i = 0; i < 4; i++) *(cells[i] = alloca(n * sizeof(long))) = i + n;
    return *cells[0] + *cells[3] + (n > 1 ? stacked(n - 1) : 0);
}

static int odd(int n);
static int even(int n) { return n == 0 || odd(n - 1); }
static int odd(int n) { return n != 0 && even(n - 1); }

__attribute__((constructor(200))) static void second(void) { SHOW(2); }
__attribute__((constructor(101))) static void first(void) { SHOW(1); }
__attribute__((destructor(101))) static void last(void) { SHOW(4); }
__attribute__((destructor)) static void before_last(void) { SHOW(3); }

int main(void) {
    for (int count = 1; count < 7; count++) {
        char copy[8] = "";
        duff(copy, "abcdefg", count);
        puts(copy);
        SHOW(tangled(count));
        SHOW(cleanups(count));
        SHOW(swaps(count));
    }
    long samples[] = {-10, -9, -1, 0, 5, 'a', 'q', 'z', 1L << 40};
    for (unsigned i = 0; i < sizeof samples / sizeof *samples; i++) SHOW(classify(samples[i]));
    SHOW(interpret("12120"));
    SHOW(kept_across_a_backward_jump());
    SHOW(stacked(3));
    SHOW(even(10) + 2 * odd(10));
    int n = 0;
    SHOW((n++ ?: 7) + 0);
    SHOW((n++ ?: 7) + 0);
    n ? (void)SHOW(n) : abort();
    SHOW(({ __label__ out; int r = 1; if (n) goto out; r = 2; out: r; }));
    SHOW(_Generic(n, long: 1, int: 2) + __builtin_choose_expr(1, 10, abort()));
    __attribute__((cleanup(report))) int at_the_end = 42;
    return 3;
}
