// runs: return exit quick_exit _exit _Exit err errx verr verrx error add_late exit_again
#include "probe.h"

#include <err.h>
#include <error.h>
#include <stdarg.h>
#include <unistd.h>

static text way;

static void added(void) {
    puts("a handler that another added");
}

static void plain(void) {
    puts("atexit");
    atexit(added);
}

static void with_status(int status, void* argument) {
    printf("on_exit %d %s\n", status, (char*)argument);
}

__attribute__((destructor)) static void last(void) {
    if (strcmp(way, "add_late") == 0) {
        atexit(end_probe);
        return;
    }
    end_probe();
    if (strcmp(way, "exit_again") == 0) {
        exit(1);
    }
}

static void complain(const char* format, ...) {
    va_list arguments[3];
    for (int i = 0; i < 3; i++) {
        va_start(arguments[i], format);
    }
    vwarn(format, arguments[0]);
    vwarnx(format, arguments[1]);
    (strcmp(way, "verr") == 0 ? verr : verrx)(8, format, arguments[2]);
}

int main(int count, char** words) {
    SHOW(atexit(plain));
    SHOW(on_exit(with_status, "argument"));
    SHOW(at_quick_exit(end_probe));
    SHOW(at_quick_exit(added));
    way = words[1];
    errno = EPERM;
    if (strcmp(way, "exit") == 0) {
        exit(300);
    } else if (strcmp(way, "quick_exit") == 0) {
        quick_exit(2);
    } else if (strcmp(way, "_exit") == 0) {
        end_probe();
        _exit(3);
    } else if (strcmp(way, "_Exit") == 0) {
        end_probe();
        _Exit(4);
    } else if (strcmp(way, "err") == 0) {
        err(5, "%s", way);
    } else if (strcmp(way, "errx") == 0) {
        errx(6, "%s", way);
    } else if (strncmp(way, "verr", 4) == 0) {
        complain("%s", way);
    } else if (strcmp(way, "error") == 0) {
        error(0, 0, "%s", way);
        error(9, EPIPE, "%s", way);
    }
    return 7;
}
