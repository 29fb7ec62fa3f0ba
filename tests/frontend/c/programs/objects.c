// Layout, initialisers, aggregate values and calls.
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "show.h"

struct point { char tag; long x; short y[3]; };
struct flags { unsigned a : 3; int b : 5; int : 2; _Bool c : 1; int : 0; long d : 40; char e; unsigned f : 9; };
struct __attribute__((packed)) packed { char c; int i; long long a : 61, b : 61, d : 61; };
union number { int whole; float real; unsigned char bytes[4]; unsigned low : 4; };
struct nested { struct point p; union { int i; struct { short lo, hi; }; }; char name[6]; };
struct flexible { int count; short items[]; };
typedef union { int* integer; char* text; } __attribute__((transparent_union)) any;

static int table[5] = {1, [3] = 4};
static int* middle = &table[2] + 1;
static const struct point origin = {'o', -1, {1, 2}};
static struct nested deep[] = {{.p = {'a', 2}, .p.y[1] = 5, .hi = 7, .name = "abcdef"}, [2] = {origin, {3}, "x"}};
static struct flexible grown = {3, {7, 8, 9}};
static struct flags global_flags = {9, -3, 1, -5, 'e', 300};
static struct link { struct link* next; const char* text; int* cells; } ring = {&ring, "ring" + 1, (int[]){4, 5}};
static int ranges[8] = {[1 ... 5] = 3, [2] = 0};
static long as_integer = (long)&table[1];
static size_t (*measure)(const char*) = strlen;
static void* (*mover)(void*, const void*, size_t) = memcpy;
static _Thread_local int own = 6;
static const unsigned wide_text[] = U"aé";
int tentative;
int tentative;
extern int missing(void) __attribute__((weak));
int real_name(void) { return 8; }
int other_name(void) __attribute__((alias("real_name")));
int labelled(void) __asm__("real_name");

static struct point moved(struct point p, long by) {
    p.x += by;
    return by > 1 ? moved(p, by - 1) : p;
}

static void show_flags(struct flags f) {
    printf("%d %d %d %ld %c %d\n", f.a, f.b, f.c, (long)f.d, f.e, f.f);
}

static double total(const char* kinds, va_list list) {
    double sum = 0;
    for (; *kinds; kinds++) {
        sum += *kinds == 'i'   ? va_arg(list, int)
               : *kinds == 'd' ? va_arg(list, double)
               : *kinds == 'L' ? va_arg(list, long double)
                               : va_arg(list, struct point).x;
    }
    return sum;
}

static double twice(const char* kinds, ...) {
    va_list list, again;
    va_start(list, kinds);
    va_copy(again, list);
    double sum = total(kinds, list) + total(kinds, again);
    va_end(list);
    va_end(again);
    return sum;
}

static int trace(int n, int m, int matrix[n][m]) {
    n = m = 0;
    return matrix[1][1] + sizeof *matrix;
}

static int first_of(any pointer) { return *pointer.integer; }
static int counter(void) { static int calls = 10; return calls++; }

int main(int argc, char** argv) {
    SHOW(argc + (argv[1] == NULL));
    SHOW(*middle + table[4] + ranges[1] + ranges[2] + ranges[5] + ranges[6]);
    SHOW(deep[0].p.x + deep[0].p.y[1] + deep[0].hi + deep[0].name[5] + deep[2].p.y[1] + deep[2].i);
    SHOW(grown.items[2] + ring.next->next->cells[1] + measure(ring.text) + own++ + wide_text[1]);
    SHOW((int*)as_integer - table + tentative + !missing + other_name() + labelled());
    show_flags(global_flags);

    struct flags f = {.b = 17, .d = 1L << 39};
    SHOW(f.a = 13);
    SHOW(f.b--);
    SHOW(f.b += 31);
    f.c = 2, f.f = -1, f.e = 'z';
    show_flags(f);
    struct flags partly;
    partly.b = 4;
    SHOW(partly.b);
    struct packed tight = {1, 2, -3, 4, -5};
    tight.b *= tight.d;
    SHOW(tight.c + tight.i + tight.a + tight.b + tight.d);

    union number number = {.real = 1.5f};
    number.low = 9;
    SHOW(number.whole + number.bytes[3] + ((union number)7).bytes[0]);

    struct point p = origin, q, r;
    r = q = moved(p, 3);
    SHOW(p.x + q.x + r.y[1] + moved(r, 1).y[0] + (argc ? p : q).x + (0, r).x + ({ r; }).tag);
    p = (struct point){p.y[0], p.tag, {p.x}};
    SHOW(p.tag + p.x + p.y[0] + p.y[2]);
    struct nested patched = {.p = r, .p.y[1] = 9, .lo = 1, .name = {"ab"}};
    SHOW(patched.p.x + patched.p.y[0] + patched.p.y[1] + patched.i + patched.name[1] + patched.name[5]);
    int* literal = argc ? (int[]){1, 2, counter()} : NULL;
    SHOW(literal[2] + counter() + first_of(literal) + (int){4} + 1 [literal]);
    mover(&q, &p, sizeof q);
    SHOW(q.x);
    SHOW_REAL(twice("idpLi", 1, 2.5f, r, 0.25L, (char)-1));
    double (*indirect)(const char*, ...) = twice;
    SHOW_REAL(indirect("") + indirect("i", 4));

    int n = 3;
    typedef int row[n++];
    row matrix[n];
    int(*cursor)[n - 1] = matrix;
    n = 100;
    cursor[1][1] = 12;
    SHOW(sizeof matrix + sizeof(row) + (&matrix[3] - cursor) + trace(4, 3, matrix) + sizeof(char[n]));
    __typeof__(matrix) twin;
    SHOW(sizeof twin + offsetof(struct point, y[n - 99]));
    _Alignas(64) char aligned = 0;
    SHOW((size_t)&aligned % 64);
    int empty[3] = {}, zero = {};
    SHOW(empty[2] + zero + (nullptr == (void*)0));
    puts(__func__);
    return 0;
}
