// A loop that counts is unrolled, though its calls may throw: the solver takes no cyclic loops.
// And the result of `new` is a fixed address, so the retry loop stutters.
// expect: sc=verified rc11=verified
// flags: --engine=sat --unroll 4
#include <atomic>
#include <cassert>
#include <thread>

struct Node {
    Node* next;
};

static std::atomic<Node*> top;

static void push(Node* node) {
    node->next = top.load();
    if (node->next == node)
        throw 0;
    for (Node* old; old = top.load(), node->next = old, !top.compare_exchange_weak(old, node);) {
    }
}

int main() {
    std::thread other{[] {
        for (int i = 0; i < 6; i++)
            push(new Node);
    }};
    push(new Node);
    other.join();
    assert(top.load() != nullptr);
}
