// %n is refused rather than skipped.
// expect: sc=refused tso=refused rc11=refused
#include <stdio.h>

int main(void) {
    int count = 0;
    printf("ab%n", &count);
    return count;
}
