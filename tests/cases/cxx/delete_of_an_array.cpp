// expect: sc=invalid-access rc11=invalid-access
// says: delete of a block that new[] made
static void drop(int* block) {
    delete block;  // BUG
}

int main() {
    drop(new int);
    drop(new int[1]);
}
