// Treiber's lock-free stack, against a vector. Nodes are not freed.
// expect: sc=verified
// flags: -std=c++17
#include <plait/linearizable.h>

#include <atomic>
#include <optional>
#include <vector>

class Stack {
public:
    void push(long value) {
        Node* node = new Node{value, nullptr};
        do {
            node->next = top_.load();
        } while (!swing(node->next, node));
    }

    std::optional<long> pop() {
        while (Node* node = top_.load()) {
            if (swing(node, node->next)) {
                return node->value;
            }
        }
        return std::nullopt;
    }

private:
    struct Node {
        long value;
        Node* next;
    };

    bool swing(Node* from, Node* to) { return top_.compare_exchange_weak(from, to); }

    std::atomic<Node*> top_{nullptr};
};

struct Model {
    void push(long value) { values.push_back(value); }

    std::optional<long> pop() {
        if (values.empty()) {
            return std::nullopt;
        }
        const long value = values.back();
        values.pop_back();
        return value;
    }

    std::vector<long> values;
};

int main() {
    plait::check_linearizable<Stack, Model>(
        3, 2, plait::operation("push", [](auto& stack, long value) { stack.push(value); }),
        plait::operation("pop", [](auto& stack) { return stack.pop(); }));
}
