// expect: sc=verified
#include <plait/linearizable.h>

#include "ms_queue.h"

static void *create(void) { return queue_new(); }
static long put(void *queue, long value) { enqueue(queue, value); return PLAIT_NOTHING; }
static long take(void *queue, long value) { return dequeue(queue, &value) ? value : PLAIT_EMPTY; }

int main(void)
{
    plait_check_linearizable(&(struct plait_test){
        .threads = 3, .calls = 2, .create = create,
        .operations = {{.name = "enqueue", .call = put, .arguments = PLAIT_UNIQUE},
                       {.name = "dequeue", .call = take}}});
}
