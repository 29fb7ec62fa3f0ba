// A compound literal ends with its block, even if a case lies in that block.
// expect: sc=use-after-free rc11=use-after-free

int main(int count, char** words) {
    int* kept = 0;
    switch (count) {
        case 0: {
            case 1: kept = &(int){0};
        }
            return *kept;  // BUG
    }
}
