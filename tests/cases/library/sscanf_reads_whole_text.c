// glibc looks for the terminator, even if the format stops before it.
// expect: sc=invalid-access rc11=invalid-access
#include <stdio.h>

int main(void) {
    char text[3] = {'1', ' ', '2'};
    int number;
    sscanf(text, "%d", &number); // BUG
}
