// Padding, bit-fields, small structs in registers, variadic calls, builtins and odd atomics.
#include <alloca.h>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

struct Padded { char tag; int number; };
struct Tagged { int *pointer; short tag; };
struct Floats { float x, y, z; };
struct Large { long words[5]; };
struct Flags { unsigned low : 3; int middle : 7; bool top : 1; unsigned unset : 9; };
struct Owner { std::vector<bool> bits; int unset; };
struct [[gnu::packed]] Run { long a : 61, b : 62, c : 63; unsigned d : 7; };
struct Three { int a, b, c; };
struct Wide { long a, b, c; };

static Padded next(Padded p) { p.number++; return p; }
static Tagged retag(Tagged t) { t.tag += 2; return t; }
static Floats scaled(Floats f, double by) { return {float(f.x * by), float(f.y * by), -f.z}; }
static long consume(Large copy) { return copy.words[4] += copy.words[0]; }
static std::optional<int> half(int n) { if (n % 2) return {}; return n / 2; }
static __int128 square(__int128 n) { return n * n; }

static void say(const char *format, ...) {
    va_list list, again;
    va_start(list, format);
    va_copy(again, list);
    vprintf(format, list);
    int first = va_arg(again, int);
    double second = va_arg(again, double);
    long double third = va_arg(again, long double);
    printf("%d %g %Lg\n", first, second, third);
    va_end(again);
    va_end(list);
}

static int stack_arrays(int n) {
    int sum = 0;
    int *kept = nullptr;
    for (int i = 1; i <= n; i++) {
        int row[i];
        row[i - 1] = i;
        sum += row[i - 1];
        if (i == 2) *(kept = static_cast<int *>(alloca(i * sizeof(int)))) = 40;
    }
    return sum + *kept;
}

static void atomics() {
    int target = 5;
    Tagged start;
    start.pointer = &target;
    start.tag = 1;
    std::atomic<Tagged> tagged{start};
    Tagged seen = tagged.load();
    while (!tagged.compare_exchange_weak(seen, retag(seen))) {}
    printf(" %d\n", tagged.exchange(start).tag);
    std::atomic<Three> three{{1, 2, 3}};
    Three wrong{1, 2, 4};
    printf("%d", three.compare_exchange_strong(wrong, {7, 8, 9}));
    printf(" %d\n", wrong.c);
    std::atomic<Wide> wide{{1, 2, 3}};
    wide.store({4, 5, 6});
    printf("%ld", wide.exchange({7, 8, 9}).c);
    printf(" %ld\n", wide.load().b);
    std::atomic<double> real{1.5};
    real += 2;
    std::atomic_ref<int>(target).fetch_xor(3, target > 1 ? std::memory_order_acq_rel : std::memory_order_relaxed);
    printf("%g %d\n", real.load(), target);
}

int main(int count, char **) {
    Padded p;
    p.tag = 'a';
    p.number = count;
    printf("%c %d\n", next(p).tag, next(next(p)).number);
    Floats f = scaled({1, 2, 3}, 2.5);
    Large large{{1, 2, 3, 4, 5}};
    printf("%g %g %g %ld", f.x, f.y, f.z, consume(large));
    printf(" %ld\n", large.words[4]);
    Flags flags;
    flags.low = 13 + count;
    flags.middle = -20;
    flags.top = true;
    flags.middle -= flags.low;
    printf("%u %d %d\n", flags.low, flags.middle, flags.top);
    Run run;
    run.d = 100 + count;
    printf("%ld", long(run.c = -5 * count));
    printf(" %ld %u\n", long(run.c), run.d);
    std::optional<int> none = half(3), copy = none;
    std::variant<char, long> either = 'x';
    auto other = either;
    auto [one, two] = std::tuple(count, 2.5f);
    printf("%d %d %c %d %g\n", copy.has_value(), *half(8), std::get<0>(other), one, two);
    printf("%lx\n", static_cast<long>(square(__int128(count) << 40) >> 64));
    say("%d %g %Lg\n", 1, 2.5, 3.25L);
    div_t parts = div(17, 4 + count);
    printf("%d %d %d %ld\n", stack_arrays(3), parts.quot, parts.rem, ldiv(100, 6 + count).rem);
    unsigned bits = 0x1230u * count;
    int sum;
    printf("%d %d %d %x %x %d\n", std::popcount(bits), std::countl_zero(bits), std::countr_zero(bits - bits),
           std::rotl(bits, 24), __builtin_bswap32(bits), __builtin_add_overflow(INT32_MAX, count, &sum));
    double real = -2.25 * count;
    printf("%g %g %g %d %d %d %lx\n", std::fabs(real), std::floor(real), std::sqrt(-real), std::isnan(real),
           std::isfinite(real), std::signbit(real), std::bit_cast<unsigned long>(real));
    std::complex<double> z = std::complex<double>(1, real) + 2.0;
    printf("%g %g\n", z.real(), z.imag());
    int word = 5;
    asm("lock xaddl %0, %1" : "+r"(count), "+m"(word) : : "memory", "cc");
    printf("%d %d\n", count, word);
    Owner owner;
    owner.bits.push_back(true);
    printf("%d\n", int(Owner(owner).bits[0]));
    atomics();
}
