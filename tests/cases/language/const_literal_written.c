// A const compound literal at file scope is read-only.
// expect: sc=invalid-access rc11=invalid-access

static int* fixed = (int*)&(const int){1};

int main(void) {
    *fixed = 2;  // BUG
}
