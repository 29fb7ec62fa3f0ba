// Every instruction that plait models, on edge values, with each flag that it defines.
#include <stdio.h>

typedef unsigned long word;

static const word edges[] = {0, 1, 2, 7, 8, 15, 16, 17, 31, 32, 63, 0x7f, 0x80, 0xff, 0x8000, 0x7fffffff,
                             0x80000000, 0xffffffff, 0x0123456789abcd21, 0x7fffffffffffffff,
                             0x8000000000000000, 0xffffffffffffff81, -1UL};
enum { EDGES = sizeof edges / sizeof *edges };

static word mix(word hash, word value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

#define ALL , "=@ccc"(f0), "=@ccz"(f1), "=@ccs"(f2), "=@cco"(f3), "=@ccp"(f4)
#define CZSP , "=@ccc"(f0), "=@ccz"(f1), "=@ccs"(f2), "=@ccp"(f4)
#define CZSO , "=@ccc"(f0), "=@ccz"(f1), "=@ccs"(f2), "=@cco"(f3)
#define ZSP , "=@ccz"(f1), "=@ccs"(f2), "=@ccp"(f4)
#define CO , "=@ccc"(f0), "=@cco"(f3)
#define CZ , "=@ccc"(f0), "=@ccz"(f1)
#define Z , "=@ccz"(f1)
#define NONE

// The registers are %0 to %3, and %4 is memory. The first `cmp` sets the flags that come in.
#define DEFINE(name, text, when, ...)                                                       \
    static word name(word a, word b, word c, word d) {                                      \
        _Bool f0 = 0, f1 = 0, f2 = 0, f3 = 0, f4 = 0;                                       \
        word m = a;                                                                         \
        if (!(when)) return 0;                                                              \
        __asm__("cmp %3, %1; " text : "+a"(a), "+b"(b), "+c"(c), "+d"(d), "+m"(m) __VA_ARGS__); \
        return mix(mix(mix(mix(mix(1, a), b), c), d), m) + f0 + 2 * f1 + 4 * f2 + 8 * f3 + 16 * f4; \
    }                                                                                       \
    __attribute__((constructor)) static void name##_run(void) { sweep(text, name); }
#define NAMED(number, ...) DEFINE(test_##number, __VA_ARGS__)
#define NUMBERED(number, ...) NAMED(number, __VA_ARGS__)
#define TEST_IF(text, when, ...) NUMBERED(__COUNTER__, text, when, __VA_ARGS__)
#define TEST(text, ...) TEST_IF(text, 1, __VA_ARGS__)

static void sweep(const char* text, word (*run)(word, word, word, word)) {
    word hash = 0;
    for (int i = 0; i < EDGES; i++)
        for (int j = 0; j < EDGES; j++)
            hash = mix(hash, run(edges[i], edges[(i * 7 + j) % EDGES], edges[j], edges[(i + 3 * j) % EDGES]));
    printf("%s: %lx\n", text, hash);
}

#define WIDE(test, op, ...) test(op, "w", "w", 16, __VA_ARGS__) test(op, "l", "k", 32, __VA_ARGS__) test(op, "q", "q", 64, __VA_ARGS__)
#define EVERY(test, op, ...) test(op, "b", "b", 8, __VA_ARGS__) WIDE(test, op, __VA_ARGS__)

#define BINARY(op, suffix, size, bits, ...) TEST(op " %" size "2, %" size "0", __VA_ARGS__)
#define UNARY(op, suffix, size, bits, ...) TEST(op " %" size "0", __VA_ARGS__)
#define TO_MEMORY(op, suffix, size, bits, ...) TEST(op " %" size "2, %4", __VA_ARGS__)
#define OF_THIRD(op, suffix, size, bits, ...) TEST(op " %" size "2", __VA_ARGS__)

EVERY(BINARY, "mov", ALL)
EVERY(BINARY, "add", ALL)
EVERY(BINARY, "adc", ALL)
EVERY(BINARY, "sbb", ALL)
EVERY(BINARY, "cmp", ALL)
EVERY(BINARY, "xadd", ALL)
EVERY(UNARY, "inc", ALL)
EVERY(UNARY, "neg", ALL)
EVERY(OF_THIRD, "mul", CO)
EVERY(OF_THIRD, "imul", CO)
WIDE(BINARY, "imul", CO)
EVERY(TO_MEMORY, "lock cmpxchg", ALL)
WIDE(BINARY, "btc", CZ)
WIDE(BINARY, "bsf", Z)
WIDE(BINARY, "bsr", Z)
WIDE(BINARY, "lzcnt", CZ)
WIDE(BINARY, "tzcnt", CZ)
WIDE(BINARY, "popcnt", ALL)
WIDE(BINARY, "cmovl", ALL)

TEST("sub %k2, %k0", ALL)
TEST("and %w2, %w0", ALL)
TEST("or %b2, %h0", ALL)
TEST("xor %2, %0", ALL)
TEST("test %k2, %k0", ALL)
TEST("test %b0, %b0", ALL)
TEST("dec %w0; not %k2", ALL)
TEST("xor %k0, %k0; sub %b2, %b2", ALL)
TEST("sbb %k0, %k0", ALL)
TEST("add $-128, %0; and $0xff00, %k2; cmpb $200, %4", ALL)
TEST("addw $0xffff, %4; sub %4, %2", ALL)
TEST("imul $-3, %4, %k2", CO)
TEST("mulx %0, %1, %2", ALL)
TEST("mulx %k0, %k2, %k2", NONE)
TEST("xchg %b0, %h0; xchg %k1, %k2; xchg %k3, %k3", ALL)
TEST("xadd %k0, %k0", ALL)
TEST("cmpxchg %k1, %k2", ALL)
TEST("cmpxchg %k1, %k0", ALL)
TEST("cmpxchg %b1, %h0", ALL)
TEST("mov %2, %0; cmpxchg %w1, %4", ALL)
TEST("mov %2, %0; lock cmpxchg8b %4", ALL)
TEST("mov %0, %3; shr $32, %3; cmp %1, %2; cmpxchg8b %4", ALL)

TEST("lock add %2, %4", ALL)
TEST("lock adc %k2, %4", ALL)
TEST("lock sub %w2, %4", ALL)
TEST("lock sbb %b2, %4", ALL)
TEST("lock and %2, %4; lock or %k1, %4; lock xor %w3, %4", ALL)
TEST("lock incw %4; lock notl %4", ALL)
TEST("lock decq %4", ALL)
TEST("lock negl %4", ALL)
TEST("lock xadd %k2, %4", ALL)
TEST("xchg %4, %w2; xchg %k1, %4", ALL)
TEST("lock btsl $33, %4", CZ)
TEST("bt %2, %0; adc %1, %1; bts %k2, %k0; adc %3, %3; btr $5, %w2", CZ)
// The position may lie before or after the word that is named.
TEST("and $63, %k2; lock btr %k2, %4", CZ)
TEST("or $-32, %2; lock btc %w2, 4+%4", CZ)
TEST("or $-32, %k2; bt %k2, 4+%4", CZ)

TEST("movzbl %h0, %k1; movsbw %b2, %w2; movswq %w3, %3; movslq %4, %0", ALL)
TEST("movzwl %4, %k1; movabs $0x8877665544332211, %2; movl $-1, %k3; movq $-2, %4", ALL)
TEST("lea -8(%0,%2,4), %1; lea 1(%0,%0), %k3; lea (,%2,8), %w2; lea 5(%k0,%k0,2), %0", ALL)
TEST("lea %4, %1; mov %k2, 4(%1); and $3, %3; movb %b2, (%1,%3,2); mov $0, %1", NONE)
TEST("cbtw; mov %0, %1; cwtl; mov %0, %2; mov %4, %0; cltq", ALL)
TEST("cwtd; mov %3, %1; cltd; mov %3, %2; cqto", ALL)
TEST("bswap %k0; bswap %2; movbe %4, %w1; movbe %k3, %4", ALL)
TEST("cmc; adc %0, %0; stc; adc %1, %1; clc", ALL)
TEST("add %b2, %b0; lahf; mov %0, %3; sbb %k2, %k1; lahf", ALL)
TEST("sahf; mov %2, %0; lahf", ALL)
TEST("andn %k0, %k2, %k1", CZSO)
TEST("blsi %0, %1", CZSO)
TEST("blsr %k0, %k1", CZSO)
TEST("blsmsk %0, %1", CZSO)
TEST("rep; bsf %k0, %k1", CZ)

TEST("seto %b0; setno %h0; setb %b1; setae %h1; sete %b2; setne %h2; setbe %b3; seta %h3", NONE)
TEST("sets %b0; setns %h0; setp %b1; setnp %h1; setl %b2; setge %h2; setle %b3; setg %h3", NONE)
TEST("", , "=@ccnbe"(f0), "=@ccnae"(f1), "=@ccnge"(f2), "=@ccng"(f3), "=@ccnc"(f4))

#define COUNT(bits) (c & (bits == 64 ? 63 : 31))
#define BY_CL(op, suffix, size, bits, ...) TEST(op " %%cl, %" size "0", __VA_ARGS__)
#define WITH_CARRY(op, suffix, size, bits, ...) TEST_IF(op " %%cl, %" size "0", COUNT(bits) < bits, __VA_ARGS__)
#define DOUBLE(op, suffix, size, bits, ...) TEST_IF(op " %%cl, %" size "3, %" size "0", COUNT(bits) < bits, __VA_ARGS__)

EVERY(WITH_CARRY, "shl", CZSP)
EVERY(WITH_CARRY, "shr", CZSP)
EVERY(BY_CL, "sar", CZSP)
EVERY(BY_CL, "rol", CZSP)
EVERY(BY_CL, "ror", CZSP)
EVERY(BY_CL, "rcl", CZSP)
EVERY(BY_CL, "rcr", CZSP)
WIDE(DOUBLE, "shld", CZSP)
WIDE(DOUBLE, "shrd", CZSP)
TEST("shl %%cl, %b0; shr %%cl, %w1", ZSP)
TEST("and $1, %2; cmp %3, %1; sal %%cl, %k0", ALL)
TEST("shrw %4", ALL)
TEST("sar $1, %b0", ALL)
TEST("rol %0", ALL)
TEST("ror %w0", ALL)
TEST("rcl %b0", ALL)
TEST("rcr %k0", ALL)
TEST("shld $1, %2, %0", ALL)
TEST("shrd $1, %k2, %k0", ALL)
TEST("shlx %k2, %k0, %k1; shrx %2, %0, %3; sarx %k2, %4, %k0; rorx $13, %2, %2", ALL)

TEST_IF("div %b2", (unsigned char)(a >> 8) < (unsigned char)c, NONE)
TEST_IF("div %w2", (unsigned short)d < (unsigned short)c, NONE)
TEST_IF("div %k2", (unsigned)d < (unsigned)c, NONE)
TEST_IF("div %2", d < c, NONE)
TEST_IF("cbtw; idiv %b2", (unsigned char)(c + 1) > 1, NONE)
TEST_IF("cwtd; idiv %w2", (unsigned short)(c + 1) > 1, NONE)
TEST_IF("cltd; idiv %k2", (unsigned)(c + 1) > 1, NONE)
TEST_IF("cqto; idiv %2", c + 1 > 1, NONE)

TEST("jle 1f; inc %0; jmp 2f; 1: dec %0; 2:", ALL)
TEST("and $3, %2; jrcxz .Lend%=; .Lagain%=: add %1, %0; loop .Lagain%=; .Lend%=:", ALL)
TEST("jb 1f; 2: mov %1, %0; .subsection 1; 1: not %2; jmp 2b; .previous", ALL)
TEST(".rept 3; add %2, %0; .endr; .p2align 4; .pushsection .rodata; .long 1; .popsection", ALL)
TEST(".byte 0x48, 0x01, 0xc8, 0xf3, 0x90, 0xf0; {incl %4|inc dword ptr %4}", ALL)

static void operands(void) {
    register long named __asm__("r9") = 5;
    register long result __asm__("rsi");
    __asm__("lea 2(%%r9), %%rsi" : "=r"(result) : "r"(named));
    printf("%ld\n", result);

    int array[4] = {1, 2, 3, 4}, x, unset;
    __asm__("mov %c[offset](%[base]), %[x]; add %H3, %[x]; sub $%n[offset], %[x]; add %a[base], %[x]"
            : [x] "=&r"(x) : [base] "r"(array), [offset] "i"(sizeof(int)), "m"(array));
    printf("%d\n", x);
    __asm__("xchg %%rbx, %q0; mov $9, %%ebx; xchg %%rbx, %q0" : "=D"(x), "=r"(unset));
    printf("%d\n", x);
    __asm__("cmpl $9, %1; sete %b0; and $0xff, %0" : "=&q"(unset) : "g"(x));
    printf("%d\n", unset);

    long pushed = 3, popped;
    __asm__("push %0; push $-1; cmp $3, %0; je 1f; inc %0; 1: pop %0; pop %1" : "+r"(pushed), "=r"(popped));
    printf("%ld %ld\n", pushed, popped);

    struct { short low, high; } pair = {1, 2};
    __asm__("rol $16, %0" : "+r"(pair));
    double real = 1.5;
    __asm__("btc $63, %0" : "+r"(real));
    __asm__("" : "+x"(real));
    printf("%d %d %f\n", pair.low, pair.high, real);

    _Alignas(16) word cell[2] = {3, 4};
    word low, high;
    __asm__("mov %%rdx, %%rcx; mov %%rax, %%rbx; lock cmpxchg16b %2"
            : "=&a"(low), "=&d"(high), "+m"(cell) : : "rbx", "rcx");
    unsigned __int128 both = (unsigned __int128)high << 64 | low;
    __asm__("lock cmpxchg16b %1" : "+A"(both), "+m"(cell) : "b"(7UL), "c"(8UL));
    printf("%lu %lu %lu %lu\n", low, high, cell[0], cell[1]);

    for (int i = 0; i < 3; i++) {
        __asm__ goto("add %1, %0; cmp $1, %1; jb %l[less]; je %l[equal]" : "+r"(x) : "r"(i) : : less, equal);
        printf("more ");
    equal:
        printf("not less ");
    less:
        printf("%d\n", x);
    }
}

int main(void) {
    operands();
}
