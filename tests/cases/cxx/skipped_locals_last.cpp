// A local that a jump skips lasts through its block, with its destructors and its unwinding.
// expect: sc=verified
#include <cassert>

static int total;

struct Adder {
    const int* value;
    ~Adder() { total += *value; }
};

static void fail_if(bool fails) {
    if (fails) throw 1;
}

static void run(int way) {
    if (way == 1) goto inner;
    if (way == 2) goto outer;
    {
        int first;
    outer:
        first = 0;
        {
            int second;
        inner:
            first = 1;
            second = 10;
            Adder adders[2] = {{&first}, {&second}};
            fail_if(way == 3);
            if (way == 4) return;
        }
        total += first;
    }
}

int main() {
    for (int way = 0; way < 5; way++) {
        try {
            run(way);
        } catch (int) {
            total += 100;
        }
    }
    assert(total == 5 * 11 + 3 + 100);
}
