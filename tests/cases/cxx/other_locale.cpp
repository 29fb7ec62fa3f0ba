// expect: sc=refused
#include <locale>

int main() {
    std::locale german{"de_DE.UTF-8"};
}
