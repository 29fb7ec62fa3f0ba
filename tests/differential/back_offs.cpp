#include "tests/differential/back_offs.hpp"

#include <array>

namespace plait::differential {

std::span<const BackOff> back_offs() {
    using enum IdleState;
    static constexpr auto all = std::to_array<BackOff>({
        {none, "sched_yield();"},
        {in_register, "if (++attempts > 2) sched_yield();", "unsigned attempts = 0;"},
        {in_register, "if (spins++ % 4 == 3) sched_yield(); else __builtin_ia32_pause();",
         "unsigned spins = 0;"},
        {in_register, "usleep(++naps);", "unsigned naps = 0;"},
        {in_register,
         "for (unsigned i = 0; i < delay; i++) { __builtin_ia32_pause(); } "
         "delay = delay < 1024 ? 2 * delay : delay;",
         "unsigned delay = 1;"},
        {in_register, "level = relax$(level);", "unsigned level = 0;", R"(
static unsigned relax$(unsigned level)
{
    if (level > 1)
        sched_yield();
    return level + 1;
}
)"},
        {capped_in_memory, "rest$(&length);", "unsigned length = 1;", R"(
static void rest$(unsigned *length)
{
    for (unsigned left = *length; left; left--)
        __asm__ volatile("" ::: "memory");
    if (*length < 64)
        *length *= 2;
}
)"},
        {grows_in_memory, "snooze$(&waiter);", "struct waiter$ waiter = {0};", R"(
struct waiter$ { unsigned rounds; };

static void snooze$(struct waiter$ *waiter)
{
    if (waiter->rounds++ < 3)
        __builtin_ia32_pause();
    else
        sched_yield();
}
)"},
        {grows_in_memory, "if (++misses$ % 2 == 0) sched_yield();", "",
         "static _Thread_local unsigned misses$;\n"},
        {grows_in_shared_memory, "contend$();", "", R"(
static atomic_uint contention$;

static void contend$(void)
{
    unsigned seen = atomic_load_explicit(&contention$, memory_order_relaxed);
    atomic_store_explicit(&contention$, seen + 1, memory_order_relaxed);
    if (seen > 2)
        sched_yield();
}
)"},
    });
    return all;
}

}  // namespace plait::differential
