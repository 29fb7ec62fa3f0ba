// expect: sc=refused rc11=refused
#include <locale>

int main() {
    std::locale german{"de_DE.UTF-8"};
}
