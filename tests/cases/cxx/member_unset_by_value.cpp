// A small struct keeps its unset member when it is returned, swapped, copied and passed.
// expect: sc=uninitialized-read
#include <utility>

struct Job {
    int id;
    bool is_urgent;
    explicit Job(int number) : id(number) {}
};

static Job make(int id) {
    return Job(id);
}

static int priority(Job job) {
    return job.is_urgent ? 0 : job.id;  // BUG
}

int main() {
    Job first = make(1), second = make(2);
    second.is_urgent = true;
    std::swap(first, second);
    const auto later = [second] { return priority(second); };
    return priority(first) + later();
}
