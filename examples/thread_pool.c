// A pool of two workers runs every task submitted to it before it shuts down.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

enum { WORKERS = 2, TASKS = 2 };

struct task {
    void (*run)(int *);
    int *argument;
    struct task *next;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct task *pending;
static bool stopping;
static pthread_t workers[WORKERS];

// Returns NULL once the pool is stopping and no task is left.
static struct task *next_task(void) {
    pthread_mutex_lock(&mutex);
    while (pending == NULL && !stopping) {
        pthread_cond_wait(&changed, &mutex);
    }
    struct task *task = pending;
    if (task != NULL) {
        pending = task->next;
    }
    pthread_mutex_unlock(&mutex);
    return task;
}

static void *worker(void *unused) {
    for (struct task *task; (task = next_task()) != NULL;) {
        task->run(task->argument);
        free(task);
    }
    return unused;
}

static void submit(void (*run)(int *), int *argument) {
    struct task *task = malloc(sizeof *task);
    pthread_mutex_lock(&mutex);
    *task = (struct task){run, argument, pending};
    pending = task;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
}

static void shut_down(void) {
    pthread_mutex_lock(&mutex);
    stopping = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(workers[i], NULL);
    }
}

static void count(int *runs) {
    ++*runs;
}

int main(void) {
    int runs[TASKS] = {0};
    for (int i = 0; i < WORKERS; i++) {
        pthread_create(&workers[i], NULL, worker, NULL);
    }
    for (int i = 0; i < TASKS; i++) {
        submit(count, &runs[i]);
    }
    shut_down();
    for (int i = 0; i < TASKS; i++) {
        assert(runs[i] == 1);
    }
}
