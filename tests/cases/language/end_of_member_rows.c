// The row past a member array's end is compared, but also written through.
// expect: sc=invalid-access rc11=invalid-access

static struct {
    int rows[2][2];
    int last;
} table;

int main(void) {
    int index = 2;
    int* const row = table.rows[index];  // BUG
    if (row != table.rows[0]) {
        *row = 1;
    }
}
