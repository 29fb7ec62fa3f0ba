// A parameter ends with its call, though its object lies in the caller's frame.
// expect: sc=use-after-free
struct Name {
    int length = 2;
    ~Name() {}
};

static const Name* kept;

static void keep(Name name) {
    kept = &name;
}

int main() {
    keep(Name());
    return kept->length;  // BUG
}
