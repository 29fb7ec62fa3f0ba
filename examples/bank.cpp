// Two transfers in opposite directions. std::scoped_lock takes both mutexes without a deadlock.
// expect: sc=verified tso=verified rc11=verified
#include <cassert>
#include <mutex>
#include <thread>

struct Account {
    std::mutex mutex;
    int balance = 100;
};

void transfer(Account& from, Account& to, int amount) {
    std::scoped_lock both(from.mutex, to.mutex);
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
