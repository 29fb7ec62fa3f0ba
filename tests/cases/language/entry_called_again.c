// Only the locals of the first call of main outlive it.
// expect: sc=use-after-free rc11=use-after-free

static int* kept;

int main(int count, char** words) {
    int local = 0;
    kept = &local;
    return count > 0 ? (main(0, words), *kept) : 0;  // BUG
}
