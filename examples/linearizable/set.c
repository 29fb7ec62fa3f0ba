// expect: sc=verified
#include <plait/linearizable.h>

#include "lazy_set.h"

int main(void)
{
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = set_new,
        .operations = {{.name = "add", .call = set_add, .arguments = 2},
                       {.name = "remove", .call = set_remove, .arguments = 2},
                       {.name = "contains", .call = set_contains, .arguments = 2}}});
}
