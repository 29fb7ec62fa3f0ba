// Versions of glibc scan an exponent without digits in different ways.
// expect: sc=refused rc11=refused
#include <stdio.h>

int main(void) {
    double number;
    sscanf("1e+", "%lf", &number);
}
