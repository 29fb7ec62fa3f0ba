# shellcheck shell=bash disable=SC2034
# The Debian packages that building, testing and linting plait need.

build_packages=(
    ccache clang-19 cmake libboost-context-dev libcadical-dev libcereal-dev libclang-19-dev
    libclang-cpp19-dev libcli11-dev libfmt-dev libopenmpi-dev libtbb-dev lld-19 llvm-19-dev
    ninja-build nlohmann-json3-dev openmpi-bin
)
test_packages=(
    cadical chromium csmith gcc gdb git graphviz iproute2 lcov libcsmith-dev libgtest-dev liburcu-dev
    patch python3 python3-jsonschema
)
sanitize_packages=(libclang-rt-19-dev)
lint_packages=(clang-format-19 clang-tidy-19 flake8 git mypy shellcheck)
