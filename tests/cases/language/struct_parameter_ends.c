// A parameter ends when its function returns, not with the caller's expression.
// expect: sc=use-after-free rc11=use-after-free

struct box {
    int value;
};

static int* inside(struct box box) {
    return &box.value;
}

int main(void) {
    return *inside((struct box){0});  // BUG
}
