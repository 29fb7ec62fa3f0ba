/* What a program can ask about the machine. */
#include "model.h"
#include "text.h"

enum { PROCESSORS = 4, CACHE_LINE = 64, PHYSICAL_PAGES = 4 << 20, HOST_FIELD = 65 };

#define MACHINE STAND_IN("The machine has 4 processors, 64-byte cache lines and 4096-byte pages.")
#define MEMORY STAND_IN("The machine is idle, and has 16 GiB of memory, all free.")
#define HOST STAND_IN("The system is Linux 6.1.0 with glibc 2.36, on a host named localhost.")

enum { AT_PAGESZ = 6, AT_UID = 11, AT_EGID = 14, AT_HWCAP = 16, AT_CLKTCK = 17, AT_SECURE = 23 };
enum { AT_HWCAP2 = 26 };
enum { CS_PATH, CS_GNU_LIBC_VERSION = 2, CS_GNU_LIBPTHREAD_VERSION };
enum { POSIX_2008 = 200809 };

int getuid(void);
void* malloc(size_t size);
void free(void* block);

/* The size, the number of ways and the line of each cache. */
static const long caches[] = {32 << 10, 8, CACHE_LINE, 32 << 10, 8,  CACHE_LINE,
                              1 << 20,  8, CACHE_LINE, 8 << 20,  16, CACHE_LINE};

MACHINE long sysconf(int name) {
    switch (name) {
        case PLAIT_SC_NPROCESSORS_CONF:
        case PLAIT_SC_NPROCESSORS_ONLN: return PROCESSORS;
        case PLAIT_SC_PAGESIZE: return PLAIT_PAGE_SIZE;
        case PLAIT_SC_PHYS_PAGES:
        case PLAIT_SC_AVPHYS_PAGES: return PHYSICAL_PAGES;
        case PLAIT_SC_LEVEL1_ICACHE_SIZE ... PLAIT_SC_LEVEL3_CACHE_LINESIZE:
            return caches[name - PLAIT_SC_LEVEL1_ICACHE_SIZE];
        case PLAIT_SC_CLK_TCK: return PLAIT_TICKS_PER_SECOND;
        case PLAIT_SC_THREAD_STACK_MIN: return PLAIT_STACK_MIN;
        case PLAIT_SC_THREAD_DESTRUCTOR_ITERATIONS: return PLAIT_DESTRUCTOR_ITERATIONS;
        case PLAIT_SC_THREAD_THREADS_MAX: return -1;
        case PLAIT_SC_VERSION:
        case PLAIT_SC_THREADS:
        case PLAIT_SC_MONOTONIC_CLOCK: return POSIX_2008;
        case PLAIT_SC_HOST_NAME_MAX: return HOST_FIELD - 1;
        case PLAIT_SC_LOGIN_NAME_MAX: return 256;
        case PLAIT_SC_OPEN_MAX:
        case PLAIT_SC_IOV_MAX:
        case PLAIT_SC_GETGR_R_SIZE_MAX:
        case PLAIT_SC_GETPW_R_SIZE_MAX:
        case PLAIT_SC_THREAD_KEYS_MAX: return 1024;
        case PLAIT_SC_LINE_MAX:
        case PLAIT_SC_MINSIGSTKSZ: return 2048;
        case PLAIT_SC_SIGSTKSZ: return 8192;
        case PLAIT_SC_NGROUPS_MAX: return 65536;
        case PLAIT_SC_ARG_MAX: return 2 << 20;
        case PLAIT_SC_SEM_VALUE_MAX: return 0x7fffffff;
        default:
            __plait_refusal("this name of sysconf is not modelled: define sysconf in the test");
    }
}

/* Behind glibc's PTHREAD_STACK_MIN. */
long __sysconf(int name) {
    return sysconf(name);
}

MACHINE int get_nprocs(void) {
    return PROCESSORS;
}

MACHINE int get_nprocs_conf(void) {
    return PROCESSORS;
}

MACHINE int getpagesize(void) {
    return PLAIT_PAGE_SIZE;
}

STAND_IN("Threads take the 4 processors in turn, and never migrate.") int sched_getcpu(void) {
    return (int)(__plait_self() % PROCESSORS);
}

int getcpu(unsigned* processor, unsigned* node) {
    if (processor) {
        *processor = sched_getcpu();
    }
    if (node) {
        *node = 0;
    }
    return 0;
}

STAND_IN("Every thread reports all 4 processors as its affinity.")
int sched_getaffinity(int process, size_t size, unsigned long* set) {
    if (size == 0 || size % sizeof *set != 0) {
        return fail_with(PLAIT_EINVAL);
    }
    if (process < 0) {
        return fail_with(PLAIT_ESRCH);
    }
    __builtin_memset(set, 0, size);
    *set = (1 << PROCESSORS) - 1;
    return 0;
}

/* Behind CPU_COUNT, CPU_ALLOC and CPU_FREE. */
int __sched_cpucount(size_t size, const unsigned long* set) {
    int count = 0;
    for (size_t i = 0; i < size / sizeof *set; i++) {
        count += __builtin_popcountl(set[i]);
    }
    return count;
}

void* __sched_cpualloc(size_t count) {
    return malloc((count + 63) / 64 * sizeof(long));
}

void __sched_cpufree(void* set) {
    free(set);
}

MEMORY long get_phys_pages(void) {
    return PHYSICAL_PAGES;
}

MEMORY long get_avphys_pages(void) {
    return PHYSICAL_PAGES;
}

MEMORY int sysinfo(unsigned long* words) {
    enum { UPTIME, TOTAL = 4, FREE, PROCESSES = 10, UNIT = 13, WORDS };
    __builtin_memset(words, 0, WORDS * sizeof *words);
    words[UPTIME] = words[PROCESSES] = words[UNIT] = 1;
    words[TOTAL] = words[FREE] = (unsigned long)PHYSICAL_PAGES * PLAIT_PAGE_SIZE;
    return 0;
}

MEMORY int getloadavg(double* loads, int count) {
    count = count < 3 ? count : 3;
    for (int i = 0; i < count; i++) {
        loads[i] = 0;
    }
    return count;
}

STAND_IN("The auxiliary vector has only the ids, the page size and the clock rate.")
unsigned long getauxval(unsigned long type) {
    switch (type) {
        case AT_PAGESZ: return PLAIT_PAGE_SIZE;
        case AT_CLKTCK: return PLAIT_TICKS_PER_SECOND;
        case AT_UID ... AT_EGID: return getuid();
        case AT_HWCAP:
        case AT_HWCAP2:
        case AT_SECURE: return 0;
        default: __plait_errno = PLAIT_ENOENT; return 0;
    }
}

HOST int uname(void* names) {
    static const char fields[][HOST_FIELD] = {"Linux",  "localhost", "6.1.0",
                                              "#1 SMP", "x86_64",    "(none)"};
    __builtin_memcpy(names, fields, sizeof fields);
    return 0;
}

HOST int gethostname(char* name, size_t size) {
    __builtin_memcpy(name, "localhost", size < sizeof "localhost" ? size : sizeof "localhost");
    return size < sizeof "localhost" ? fail_with(PLAIT_ENAMETOOLONG) : 0;
}

HOST const char* gnu_get_libc_version(void) {
    return "2.36";
}

HOST const char* gnu_get_libc_release(void) {
    return "stable";
}

static size_t copy_setting(const char* setting, char* text, size_t size) {
    size_t length = strlen(setting);
    if (text && size != 0) {
        size_t copied = length < size ? length : size - 1;
        __builtin_memcpy(text, setting, copied);
        text[copied] = 0;
    }
    return length + 1;
}

HOST size_t confstr(int name, char* text, size_t size) {
    switch (name) {
        case CS_PATH: return copy_setting("/bin:/usr/bin", text, size);
        case CS_GNU_LIBC_VERSION: return copy_setting("glibc 2.36", text, size);
        case CS_GNU_LIBPTHREAD_VERSION: return copy_setting("NPTL 2.36", text, size);
        default:
            __plait_refusal("this name of confstr is not modelled: define confstr in the test");
    }
}
