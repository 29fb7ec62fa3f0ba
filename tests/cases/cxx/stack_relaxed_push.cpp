// A relaxed push does not publish the node.
// expect: sc=data-race rc11=data-race
// flags: -std=c++20
#include <atomic>
#include <cassert>
#include <thread>

template <class T>
class Stack {
public:
    struct Node {
        T value;
        Node* next;
    };
    void push(T value) {
        auto* node = new Node{value, head_.load(std::memory_order_relaxed)};
        while (!head_.compare_exchange_weak(node->next, node, std::memory_order_relaxed,
                                            std::memory_order_relaxed)) {
        }
    }
    T drain() {
        T sum{};
        for (Node* node = head_.exchange(nullptr, std::memory_order_acquire); node;) {
            Node* next = node->next;
            sum += node->value;
            delete node;
            node = next;
        }
        return sum;
    }

private:
    std::atomic<Node*> head_{nullptr};
};

int main() {
    Stack<int> stack;
    int early = 0;
    {
        std::jthread one{[&] { stack.push(1); }}, two{[&] { stack.push(2); }};
        early = stack.drain();
    }
    assert(early + stack.drain() == 3);
}
