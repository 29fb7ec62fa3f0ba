#include "probe.h"

#include <err.h>
#include <unistd.h>

/* The names that the headers use for C89 and for strict POSIX. */
int old_scanf(const char*, ...) __asm__("scanf");
int old_fscanf(FILE*, const char*, ...) __asm__("fscanf");
int __xpg_strerror_r(int, char*, size_t);
int __posix_getopt(int, char* const*, const char*);

static void output(void) {
    SHOW(putchar(0x141));
    SHOW(putc(-1, stdout));
    SHOW(fputc('c', stderr));
    SHOW(puts("line"));
    SHOW(fputs("", stdout));
    SHOW(fwrite("abcdef", 2, 3, stdout));
    SHOW(fwrite("", 0, 3, stdout));
    SHOW(fwrite("", 3, 0, stdout));
    SHOW(write(1, "abc", 3));
    SHOW(fflush(stdout));
    SHOW(fflush(NULL));
    flockfile(stdout);
    SHOW(ftrylockfile(stdout));
    SHOW(putc_unlocked('d', stdout));
    SHOW(putchar_unlocked('e'));
    funlockfile(stdout);
    funlockfile(stdout);
    SHOW(ferror(stdout) || feof(stdout));
    SHOW(fileno(stdin) + 10 * fileno(stdout) + 100 * fileno(stderr));
    EACH_INT(mode, -1, _IOFBF, _IOLBF, _IONBF, 3) {
        SHOW(setvbuf(stderr, NULL, mode, 0));
    }
    setlinebuf(stderr);
    setbuf(stderr, NULL);
    EACH_INT(descriptor, -1, 0, 2, 99) {
        SHOW(isatty(descriptor));
    }
}

#define READ(call)         \
    do {                   \
        clearerr(stdin);   \
        SHOW(call);        \
        SHOW(feof(stdin)); \
    } while (0)

static void input(void) {
    char buffer[4] = "old";
    int value;
    SHOW(feof(stdin));
    READ(getchar());
    READ(getc(stdin));
    READ(fgetc(stdin));
    READ(read(0, buffer, 1));
    EACH_INT(size, 0, 4, 1) {
        READ(fread(buffer, 1, size, stdin));
        READ(fgets(buffer, size, stdin) == buffer);
        SHOW_TEXT(buffer);
    }
    char* line = NULL;
    size_t size = 0;
    READ(getline(NULL, &size, stdin));
    READ(getline(&line, &size, stdin));
    SHOW(line != NULL && size > 0);
    READ(scanf("%d", &value));
    READ(fscanf(stdin, " "));
    READ(old_scanf("x"));
    SHOW(old_fscanf(stdin, "%n", &value), value);
}

static void errors(void) {
    char buffer[40];
    EACH_INT(error, 0, EPERM, ENOENT, ESRCH, EBADF, EAGAIN, ENOMEM, EFAULT, EBUSY, EINVAL, ENOTTY,
             ERANGE, EDEADLK, ENOSYS, ENOTSUP, ETIMEDOUT, EOWNERDEAD, ENOTRECOVERABLE, EIO, EEXIST,
             EPIPE, ENAMETOOLONG, EOVERFLOW) {
        SHOW_TEXT(strerror(error));
    }
    EACH_INT(error, EINVAL, -1, 41, 58, 1000) {
        EACH_INT(size, 5, sizeof buffer) {
            SHOW_TEXT(strerror_r(error, buffer, size));
            SHOW(__xpg_strerror_r(error, buffer, size));
            SHOW_TEXT(buffer);
        }
    }
    errno = EBUSY;
    perror("prefix");
    perror("");
    perror(NULL);
    warn("%d", 1);
    warn(NULL);
    warnx("%d", 2);
}

static void options(int (*next)(int, char* const*, const char*), text letters) {
    char* words[] = {"test", "-ab", "-n4", "-xn", "8", "-:", "-o", "-o5", "-n", NULL};
    optind = 0;
    opterr = 0;
    for (int letter = 0; letter != -1;) {
        SHOW(letter = next(9, words, letters));
        SHOW(optind);
        SHOW_TEXT(optarg);
        SHOW(optopt);
    }
}

int main(void) {
    output();
    input();
    errors();
    options(getopt, ":abn:o::");
    options(__posix_getopt, "+abn:o");
    end_probe();
}
