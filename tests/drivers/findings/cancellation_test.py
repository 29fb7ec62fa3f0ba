"""A report tells who cancelled a thread, and where that took effect."""

import unittest

from harness import PlaitTest

SOURCE = """#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
sem_t done;
void *post(void *p) { sleep(1); sem_post(&done); return p; }
void *await(void *p) { sem_wait(&done); return p; }
int main(void) {
    pthread_t waiter, poster;
    sem_init(&done, 0, 0);
    pthread_create(&waiter, 0, await, 0);
    pthread_create(&poster, 0, post, 0);
    pthread_cancel(poster);
    pthread_join(waiter, 0);
}
"""


class Cancellation(PlaitTest):
    def test_request_and_effect_are_steps_and_the_joiner_is_not_blamed(self):
        violation = self.violation("deadlock", SOURCE)
        steps = [(step["thread"], step["text"]) for step in violation["trace"]]
        self.assertIn((0, "cancels thread 2 (post)"), steps)
        self.assertIn((2, "is cancelled in sleep"), steps)
        self.assertIn((0, "waits for thread 1 (await)"), steps)
        self.assertEqual([step["text"] for step in violation["trace"] if step.get("marked")],
                         ["waits in sem_wait on done"])


if __name__ == "__main__":
    unittest.main()
