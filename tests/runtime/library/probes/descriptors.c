#include "probe.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

long __fdelt_chk(long), __fdelt_warn(long);

static char buffer[16];

static void readiness(int number) {
    EACH(int, events, 0, POLLIN, POLLOUT, POLLRDNORM | POLLWRNORM | POLLPRI) {
        struct pollfd watched[] = {{number, events, -1}, {-1, POLLIN, -1}};
        int ready = poll(watched, 2, 0);
        printf("poll %x: %d %x %x\n", events, ready, watched[0].revents, watched[1].revents);
    }
    fd_set sets[3];
    for (int i = 0; i < 3; i++) {
        FD_ZERO(&sets[i]);
        FD_SET(number, &sets[i]);
    }
    SHOW(select(number + 1, &sets[0], &sets[1], &sets[2], &(struct timeval){0, 1}));
    printf("%d %d %d\n", FD_ISSET(number, &sets[0]), FD_ISSET(number, &sets[1]), FD_ISSET(number, &sets[2]));
}

static void settings(int number) {
    int value = 0;
    SHOW(fcntl(number, F_GETFL) & (O_ACCMODE | O_NONBLOCK));
    SHOW(fcntl64(number, F_GETFD));
    SHOW(ioctl(number, FIOCLEX));
    SHOW(fcntl(number, F_GETFD));
    SHOW(fcntl(number, F_SETFD, 0));
    SHOW(fcntl(number, F_GETFD));
    SHOW(ioctl(number, FIONBIO, &value));
    SHOW(fcntl(number, F_GETFL) & O_NONBLOCK);
    SHOW(fcntl(number, F_SETFL, O_NONBLOCK));
    SHOW(fcntl(number, F_GETFL) & O_NONBLOCK);
    SHOW(ioctl(number, FIONREAD, &value) * 100 + value);
    SHOW(ioctl(number, TIOCGWINSZ, buffer));
    SHOW(isatty(number));
    SHOW(fsync(number));
    SHOW(fdatasync(number));
    struct stat status = {0};
    SHOW(fstat(number, &status));
    SHOW(fstat64(number, (struct stat64*)&status));
    printf("%o %lu %ld %ld\n", status.st_mode, status.st_nlink, status.st_size, status.st_blksize);
}

static void pipes(void) {
    int ends[2];
    SHOW(pipe2(ends, 1));
    SHOW(pipe2(ends, O_NONBLOCK | O_CLOEXEC));
    readiness(ends[0]);
    readiness(ends[1]);
    SHOW(read(ends[0], buffer, 1));
    SHOW(read(ends[0], buffer, 0));
    SHOW(read(ends[1], buffer, 1));
    SHOW(write(ends[0], "a", 1));
    SHOW(write(ends[1], "", 0));
    SHOW(write(ends[1], "abc", 3));
    SHOW(syscall(SYS_write, ends[1], "de", 2));
    SHOW(syscall(SYS_read, ends[0], buffer, 2));
    settings(ends[0]);
    settings(ends[1]);
    readiness(ends[0]);
    SHOW(syscall(SYS_close, ends[1]));
    readiness(ends[0]);
    SHOW(read(ends[0], buffer + 2, 9));
    SHOW_TEXT(buffer);
    readiness(ends[0]);
    SHOW(read(ends[0], buffer, 9));
    SHOW(close(ends[1]));
    SHOW(write(ends[1], "a", 1));
    SHOW(read(-1, buffer, 1));
    SHOW(close(-1));
    readiness(ends[1]);
    settings(ends[1]);

    int again[2];
    SHOW(pipe(again));
    SHOW(again[0] == ends[1] && again[1] == ends[1] + 1);
    SHOW(close(again[0]));
    readiness(again[1]);
    signal(SIGPIPE, SIG_IGN);
    SHOW(write(again[1], "a", 1));
    SHOW(write(again[1], "a", 0));
    SHOW(ppoll(&(struct pollfd){again[1], 0}, 1, NULL, NULL));
    SHOW(ppoll(NULL, 0, &(struct timespec){0, -1}, NULL));
    SHOW(pselect(0, NULL, NULL, NULL, &(struct timespec){0, 1}, NULL));
    SHOW(pselect(0, NULL, NULL, NULL, &(struct timespec){-1, 0}, NULL));
    SHOW(writev(1, (struct iovec[]){{"ab", 2}, {"\n", 1}}, 2));
    SHOW(writev(1, NULL, -1));
    SHOW(__fdelt_chk(64) + __fdelt_warn(1023));
}

static void events(int flags) {
    eventfd_t count = 9;
    int event = eventfd(2, flags | EFD_NONBLOCK);
    readiness(event);
    SHOW(read(event, buffer, 7));
    SHOW(write(event, &count, 7));
    SHOW(eventfd_write(event, -1));
    SHOW(eventfd_write(event, -2));
    SHOW(eventfd_write(event, 0));
    for (int i = 0; i < 3; i++) {
        SHOW(eventfd_read(event, &count));
        SHOW(count);
    }
    readiness(event);
    SHOW(eventfd_write(event, 5));
    SHOW(read(event, buffer, sizeof buffer));
    SHOW(buffer[0]);
    settings(event);
    SHOW(close(event));
}

static void show_events(int set, int most) {
    struct epoll_event found[2];
    int count = epoll_pwait(set, found, most, 0, NULL);
    for (int i = 0; i < count; i++) {
        printf("%d:%x ", found[i].data.fd, found[i].events);
    }
    printf("%d events\n", count);
}

static void epoll(void) {
    SHOW(epoll_create(0));
    SHOW(epoll_create1(1));
    int ends[2];
    pipe(ends);
    int set = epoll_create(1);
    int event = eventfd(0, 0);
    struct epoll_event wanted = {EPOLLIN, {.fd = 1}};
    EACH_INT(operation, EPOLL_CTL_MOD, EPOLL_CTL_DEL, 0, EPOLL_CTL_ADD, EPOLL_CTL_ADD) {
        SHOW(epoll_ctl(set, operation, ends[0], &wanted));
    }
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, set, &wanted));
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, -1, &wanted));
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, event, NULL));
    SHOW(epoll_ctl(event, EPOLL_CTL_ADD, ends[0], &wanted));
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, event, &(struct epoll_event){EPOLLIN | EPOLLONESHOT, {.fd = 2}}));
    SHOW(epoll_wait(set, &wanted, 0, 0));
    SHOW(epoll_wait(event, &wanted, 1, 0));
    SHOW(epoll_wait(-1, &wanted, 1, 0));
    SHOW(read(set, buffer, 8));
    show_events(set, 2);
    write(ends[1], "a", 1);
    eventfd_write(event, 1);
    show_events(set, 1);
    show_events(set, 1);
    show_events(set, 2);
    close(ends[1]);
    show_events(set, 2);
    close(ends[0]);
    SHOW(epoll_ctl(set, EPOLL_CTL_MOD, event, &(struct epoll_event){EPOLLIN | EPOLLOUT, {.fd = 3}}));
    show_events(set, 2);
    SHOW(epoll_ctl(set, EPOLL_CTL_DEL, event, NULL));
    show_events(set, 2);
}

/* Copies share O_NONBLOCK but not FD_CLOEXEC, and the last one closes the end and its watches. */
static void duplicates(void) {
    int ends[2];
    pipe2(ends, O_CLOEXEC);
    int reader = dup(ends[0]);
    int writer = dup(ends[1]);
    SHOW(writer - reader);
    SHOW(fcntl(reader, F_GETFD));
    SHOW(fcntl(reader, F_SETFL, O_NONBLOCK));
    SHOW(fcntl(ends[0], F_GETFL) & O_NONBLOCK);
    SHOW(fcntl(ends[1], F_GETFL) & O_NONBLOCK);
    int set = epoll_create(1);
    struct epoll_event wanted = {EPOLLIN, {.fd = 1}};
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &wanted));
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, reader, &wanted));
    close(ends[0]);
    close(ends[1]);
    SHOW(dup(ends[0]));
    SHOW(read(reader, buffer, 1));
    SHOW(write(writer, "a", 1));
    show_events(set, 2);
    close(writer);
    SHOW(read(reader, buffer, 9));
    SHOW(read(reader, buffer, 9));
    close(reader);
    show_events(set, 2);
}

int main(void) {
    pipes();
    SHOW(eventfd(0, 2));
    events(0);
    events(EFD_SEMAPHORE | EFD_CLOEXEC);
    epoll();
    duplicates();
    end_probe();
}
