// Models that only their callers pay for also see a function that no header declares.
// expect: sc=verified rc11=verified
#include <assert.h>

char* getenv(const char* name);

int main(void) {
    extern int setenv(const char* name, const char* value, int overwrites);
    setenv("MODE", "fast", 1);
    assert(getenv("MODE"));

    int ends[2];
    assert(pipe(ends) == 0);
}
