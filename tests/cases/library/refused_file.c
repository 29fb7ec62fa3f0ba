// Real I/O is refused.
// expect: sc=refused tso=refused rc11=refused
#include <stdio.h>

int main(void) { return fopen("data.txt", "r") != NULL; }
