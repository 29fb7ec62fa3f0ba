// The set-up looks at the even slots in turn, and only an odd one is full.
// expect: sc=livelock tso=livelock rc11=livelock
static int full[1000] = {0, 1, 0, 0};

int main(void) {
    int tries = 0;
    for (unsigned slot = 0; !full[slot]; slot = (slot + 2) % 1000) {
        tries++;
    }
    return tries;
}
