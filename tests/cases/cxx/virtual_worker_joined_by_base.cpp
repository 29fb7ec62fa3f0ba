// The base class joins, so the destructor changes the dynamic type under a virtual call.
// expect: sc=data-race|crash|use-after-free rc11=data-race|crash|use-after-free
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
    ~Printer() override {}
    void work() override {}
};

int main() {
    std::unique_ptr<Worker> worker = std::make_unique<Printer>();
    worker->start();
}
