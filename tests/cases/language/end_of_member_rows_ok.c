// The row or element past a member array's end serves as a pointer that is only compared.
// expect: sc=verified rc11=verified
#include <assert.h>

static struct {
    int rows[2][2];
    struct {
        int key;
    } entries[2];
    int last;
} table;

int main(void) {
    for (int* cell = table.rows[0]; cell < table.rows[2]; ++cell) {
        *cell = 1;
    }
    const int* const end = &table.rows[2][0];
    assert(end - table.rows[0] == 4);
    assert(&table.entries[2].key == &table.last);
}
