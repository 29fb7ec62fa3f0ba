// bank.cpp with the mutexes taken one by one: each thread can hold the one that the other wants.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <cassert>
#include <mutex>
#include <thread>

struct Account {
    std::mutex mutex;
    int balance = 100;
};

void transfer(Account& from, Account& to, int amount) {
    std::lock_guard first(from.mutex);
    std::lock_guard second(to.mutex);  // BUG
    from.balance -= amount;
    to.balance += amount;
}

int main() {
    Account checking, savings;
    std::thread saver([&] { transfer(checking, savings, 30); });
    transfer(savings, checking, 5);
    saver.join();
    assert(checking.balance == 75 && savings.balance == 125);
}
