// A worker is joined before its object is destroyed. ~Printer stores the vtable pointer that is
// there already, which is no race, as for ThreadSanitizer.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <memory>
#include <thread>

struct Worker {
    virtual ~Worker() { stop(); }
    virtual void work() {}
    void start() {
        thread_ = std::thread{[this] { work(); }};
    }
    void stop() {
        if (thread_.joinable())
            thread_.join();
    }

private:
    std::thread thread_;
};

struct Printer : Worker {
    ~Printer() override { stop(); }
    void work() override {}
};

int main() {
    std::unique_ptr<Worker> worker = std::make_unique<Printer>();
    worker->start();
}
