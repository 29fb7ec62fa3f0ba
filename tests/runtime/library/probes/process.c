/* Of a stand-in, only what holds on every machine is shown. */
#include "probe.h"

#include <dirent.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <getopt.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <pthread.h>
#include <pwd.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <syslog.h>
#include <termios.h>
#include <unistd.h>

extern char* __progname;
char *__xpg_basename(char*), *dirname(char*);

static void show_environment(void) {
    for (char** variable = environ; variable && *variable; variable++) {
        printf("%s ", *variable);
    }
    printf("| %s %s\n", or_null(getenv("A")), or_null(secure_getenv("AB")));
}

static void environment(void) {
    EACH(text, name, NULL, "", "A=", "AB", "A") {
        SHOW(unsetenv(name));
        SHOW(setenv(name, "1", 0));
        SHOW(setenv(name, "2", 0));
    }
    show_environment();
    char own[] = "AB=3";
    SHOW(setenv("A", "", 1) + putenv(own) + putenv("C=4"));
    own[3] = '5';
    show_environment();
    SHOW(putenv("AB"));
    show_environment();
    SHOW(clearenv() + (__environ != NULL));
    show_environment();
    environ = (char*[]){"A=6", "AB=7", "A=8", NULL};
    SHOW(setenv("D", "9", 1) + unsetenv("A"));
    show_environment();
}

static void files(void) {
    static char space[4096];
    void* out = space;
    text path = "/no such file";
    SHOW(open(path, O_RDONLY) + open64(path, O_RDWR));
    SHOW(openat(AT_FDCWD, path, O_RDONLY) + openat64(0, path, O_RDONLY));
    SHOW(fopen(path, "r") || fopen64(path, "r+"));
    SHOW(fopen(path, "x"));
    SHOW(stat(path, out) + stat64(path, out) + lstat(path, out) + lstat64(path, out));
    SHOW(fstatat(AT_FDCWD, path, out, 0) + fstatat64(AT_FDCWD, "", out, 0));
    SHOW(statfs(path, out) + statfs64(path, out) + statvfs(path, out) + statvfs64(path, out));
    SHOW(scandir(path, out, NULL, NULL) + scandir64(path, out, NULL, NULL));
    SHOW(access(path, R_OK) + faccessat(AT_FDCWD, path, F_OK, 0));
    SHOW(access(path, 8));
    SHOW(access(NULL, F_OK));
    SHOW(opendir(path));
    SHOW(readlink(path, space, 0));
    SHOW(readlink(path, space, 1));
    SHOW(realpath(path, NULL));
    SHOW(realpath(NULL, NULL));
    SHOW(unlink(path) + remove(path) + rmdir(path) + chdir(path));
    SHOW(getcwd(space, 0));
    SHOW(getcwd(space, 1));
    SHOW(getcwd(space, sizeof space)[0] + getcwd(NULL, 0)[0]);
    EACH_INT(number, SYS_open, SYS_access, SYS_stat) {
        SHOW(syscall(number, path, 0));
    }
    SHOW(syscall(SYS_openat, AT_FDCWD, path, O_RDONLY));
    SHOW(syscall(SYS_readlink, path, space, 9));
}

static void paths(void) {
    EACH(text, path, "", "/", "//", "///", "a", "a/", "/a", "//a", "///a/", "a//b//", "/a/b/c") {
        printf("%s: %s|%s|%s\n", path, basename(path), __xpg_basename(strdup(path)), dirname(strdup(path)));
    }
    printf("%s %s\n", __xpg_basename(NULL), dirname(NULL));
    EACH(text, part, "", "LINE", "lines") {
        SHOW_TEXT(strcasestr("a Line", part));
    }
}

static void long_options(void) {
    static int flag;
    static const struct option options[] = {{"size", 1, NULL, 's'}, {"sizes", 2, NULL, 'z'},
                                            {"quiet", 0, &flag, 7}, {"quit", 0, NULL, 'q'}, {0}};
    char* words[] = {"probe", "--size", "1", "--size=", "--sizes", "--sizes=2", "--si", "--quie", "-qs3",
                     "--quit=4", "--other", "-q-", "--size", NULL};
    opterr = 0;
    for (int letter, index = -1; (letter = getopt_long(13, words, ":qs:", options, &index)) != -1;) {
        printf("%d %d %d %d %d %s\n", letter, index, flag, optind, optopt, or_null(optarg));
    }
}

static void policies(void) {
    EACH_INT(policy, -1, SCHED_OTHER, SCHED_FIFO, SCHED_RR, 4, SCHED_IDLE, 6) {
        SHOW(sched_get_priority_min(policy));
        SHOW(sched_get_priority_max(policy));
        SHOW(sched_setscheduler(0, policy, &(struct sched_param){100}));
    }
    struct sched_param priority;
    EACH_INT(process, -1, 0) {
        SHOW(sched_getscheduler(process) >= 0);
        SHOW(sched_getparam(process, &priority));
    }
    SHOW(sched_setscheduler(0, sched_getscheduler(0), &priority));
    SHOW(alarm(100) + (alarm(0) > 100));
    SHOW(tcgetattr(0, &(struct termios){0}));
}

static void resources(void) {
    struct rlimit limit;
    EACH(struct rlimit, wanted, {100, 200}, {300, 200}, {50, 100}) {
        SHOW(setrlimit(RLIMIT_NOFILE, &wanted));
        SHOW(getrlimit(RLIMIT_NOFILE, &limit) + limit.rlim_cur * 1000 + limit.rlim_max);
    }
    SHOW(getdtablesize());
    SHOW(getrlimit64(99, (void*)&limit) + setrlimit64(99, (void*)&limit));
    SHOW(prlimit(0, RLIMIT_CORE, NULL, NULL) + prlimit64(getpid(), RLIMIT_CORE, NULL, NULL));
    struct rusage usage;
    EACH_INT(who, RUSAGE_SELF, RUSAGE_CHILDREN, RUSAGE_THREAD, 2) {
        SHOW(getrusage(who, &usage));
        SHOW(usage.ru_utime.tv_sec >= 0 && usage.ru_nivcsw >= 0);
    }
    struct tms ticks;
    SHOW(times(&ticks) > 0 && ticks.tms_cstime == 0);
    SHOW(getpriority(9, 0) + setpriority(9, 0, 0));
    SHOW(nice(0) == getpriority(PRIO_PROCESS, 0));
    char* block = pvalloc(1);
    SHOW(malloc_usable_size(block) >= 4096 && malloc_usable_size(NULL) == 0);
    SHOW(mallopt(M_TRIM_THRESHOLD, 1) + (malloc_trim(0) > 1));
}

static void machine(void) {
    EACH_INT(name, _SC_VERSION, _SC_THREADS, _SC_MONOTONIC_CLOCK, _SC_IOV_MAX, _SC_LINE_MAX,
             _SC_HOST_NAME_MAX, _SC_LOGIN_NAME_MAX, _SC_GETPW_R_SIZE_MAX, _SC_GETGR_R_SIZE_MAX,
             _SC_THREAD_KEYS_MAX, _SC_THREAD_THREADS_MAX, _SC_THREAD_DESTRUCTOR_ITERATIONS,
             _SC_NGROUPS_MAX, _SC_SEM_VALUE_MAX, _SC_LEVEL1_DCACHE_LINESIZE) {
        SHOW(sysconf(name));
    }
    SHOW(sysconf(_SC_SIGSTKSZ) > sysconf(_SC_MINSIGSTKSZ));
    SHOW(sysconf(_SC_PHYS_PAGES) == get_phys_pages() && get_avphys_pages() > 0);
    struct sysinfo system;
    SHOW(sysinfo(&system) + (system.totalram * system.mem_unit / 4096 == get_phys_pages()));
    double loads[3];
    SHOW(getloadavg(loads, 0) < 1);
    EACH_INT(type, AT_PAGESZ, AT_CLKTCK, AT_SECURE, 999) {
        SHOW(getauxval(type));
    }
    SHOW(getauxval(AT_UID) == getuid() && getuid() == geteuid() && getgid() == getegid());
    SHOW(getppid() != getpid() && syscall(SYS_getpid) == getpid());
    struct passwd entry, *found = &entry;
    char text[1024];
    SHOW(getpwuid_r(54321, &entry, text, sizeof text, &found) + (found || getpwuid(54321)));
    struct utsname names;
    SHOW(uname(&names) + gethostname(text, sizeof text) + strcmp(text, names.nodename));
    printf("%s %s\n", names.sysname, names.machine);
    SHOW(gethostname(text, 1));
    SHOW(confstr(_CS_GNU_LIBC_VERSION, text, 8));
    printf("%s %c %s\n", text, *gnu_get_libc_version(), gnu_get_libc_release());
    SHOW(confstr(_CS_PATH, NULL, 0));
    cpu_set_t* set = CPU_ALLOC(1024);
    EACH_INT(size, 0, 9, 128) {
        SHOW(sched_getaffinity(0, size, set));
        SHOW(pthread_getaffinity_np(pthread_self(), size, set));
    }
    unsigned processor, node;
    SHOW(getcpu(&processor, &node) + syscall(SYS_getcpu, NULL, NULL, NULL));
    SHOW(CPU_ISSET(processor, set) && CPU_COUNT(set) > 0);
    CPU_FREE(set);
    char* page = (char*)syscall(SYS_mmap, NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW(syscall(SYS_mprotect, page, 1, PROT_READ) + page[0] + syscall(SYS_munmap, page, 1));
}

static void entropy(void) {
    char first[11], second[11];
    EACH_INT(flags, 0, GRND_NONBLOCK, GRND_RANDOM | GRND_INSECURE, 8) {
        SHOW(getrandom(first, sizeof first, flags));
    }
    SHOW(getentropy(second, 257));
    SHOW(getentropy(second, sizeof second) + !memcmp(first, second, sizeof first));
    arc4random_buf(first, sizeof first);
    SHOW(arc4random() != arc4random() && arc4random_uniform(3) < 3 && !arc4random_uniform(0));
}

static void log_list(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsyslog(LOG_DEBUG, format, arguments);
    va_end(arguments);
}

static void diagnostics(void) {
    SHOW(dlopen("no such library", RTLD_NOW) == NULL && dlerror() && !dlerror());
    SHOW(dlopen(NULL, 0) == NULL && dlerror());
    void* self = dlopen(NULL, RTLD_LAZY);
    SHOW(dlsym(self, "no such name") == NULL && dlerror());
    SHOW(dlvsym(RTLD_DEFAULT, "no such name", "1") == NULL && dlclose(self) == 0);
    Dl_info information;
    void* frames[1];
    SHOW(dladdr(NULL, &information) + backtrace(frames, 0));
    free(backtrace_symbols(frames, 0));
    backtrace_symbols_fd(frames, 0, 1);
    SHOW(__progname == program_invocation_short_name && strstr(program_invocation_name, __progname));
    /* The mask keeps these out of the machine's log. */
    SHOW(setlogmask(LOG_MASK(LOG_EMERG)));
    SHOW(setlogmask(0));
    openlog("probe", 0, LOG_USER);
    syslog(LOG_DEBUG, "%d %m", 1);
    log_list("%s", "text");
    closelog();
}

int main(void) {
    environment();
    files();
    paths();
    long_options();
    policies();
    resources();
    machine();
    entropy();
    diagnostics();
    end_probe();
}
