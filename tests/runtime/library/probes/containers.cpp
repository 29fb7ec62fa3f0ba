// Containers, strings, random numbers and streams.
#include <algorithm>
#include <deque>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>

using std::cout;

template <class Range>
static void show(const Range& range) {
    std::copy(range.begin(), range.end(),
              std::ostream_iterator<typename Range::value_type>(cout, " "));
    cout << std::endl;
}

// The number of comparisons depends on the shape of the tree.
static long comparisons;
struct Counting {
    bool operator()(int left, int right) const { return ++comparisons, left < right; }
};

static void trees(std::mt19937& random) {
    std::multiset<int, Counting> numbers;
    for (int round = 0; round < 1500; ++round) {
        const int number = random() % 100;
        if (const auto found = numbers.lower_bound(number);
            found != numbers.end() && random() % 100 < (round < 700 ? 35U : 75U)) {
            numbers.erase(found);
        } else {
            numbers.insert(number);
        }
        if (round % 300 == 0 && !numbers.empty()) {
            cout << *numbers.begin() << ' ' << *numbers.rbegin() << ' ' << comparisons << ' '
                 << std::distance(numbers.rbegin(), numbers.rend()) << '\n';
        }
    }
    show(numbers);
    std::map<std::string, int> names{{"b", 2}, {"a", 1}}, copy = names;
    copy.erase("a");
    copy.erase(copy.begin());
    copy.insert(names.extract("b"));
    cout << (--copy.end())->first << names.size() << '\n';
}

static void lists_and_tables() {
    std::list<int> list{3, 1, 4, 1, 5}, other{9, 2}, empty;
    list.splice(std::next(list.begin()), other);
    list.swap(empty);
    other.swap(list);
    empty.remove(4);
    empty.reverse();
    show(empty);
    empty.sort();
    show(std::deque<int>(empty.rbegin(), empty.rend()));
    std::unordered_set<std::string> words;
    for (int index = 0; index < 70; ++index) {
        words.insert(std::string(index % 19, 'x') + std::to_string(index));
    }
    show(words);
    std::unordered_map<double, int> table(5);
    table.max_load_factor(0.5F);
    for (int index = 0; index < 12; ++index) {
        table[index / 3.0] = index;
        cout << table.bucket_count() << ':' << table.begin()->second << ' ';
    }
    cout << '\n';
}

static void formats(std::ostream& out) {
    using namespace std;
    out << -5 << ' ' << 7U << ' ' << numeric_limits<long long>::min() << ' ' << true << ' '
        << static_cast<void*>(nullptr) << ' ' << reinterpret_cast<void*>(255) << ' ' << 1.0 / 3
        << ' ' << 1e20F << ' ' << 2.5L << ' ' << hex << short{-1} << ' ' << showbase << 255 << ' '
        << 0 << ' ' << uppercase << 255L << ' ' << oct << 8 << dec << ' ' << showpos << 1 << ' '
        << 1U << ' ' << scientific << 1.5 << ' ' << hexfloat << 0.75 << ' ' << nouppercase << fixed
        << setprecision(2) << 2.345 << noshowpos << ' ' << defaultfloat << showpoint << 1.0 << ' '
        << boolalpha << false << '\n';
    for (const char fill : {' ', '*'}) {
        for (const auto adjustment : {left, right, internal}) {
            out << setfill(fill) << adjustment << setw(6) << -12 << setw(6) << hex << 10 << dec
                << setw(6) << "ab" << setw(3) << 'c' << setw(6) << true << setw(2) << 12345 << '|';
        }
    }
    out.put('\n').write("raw", 2) << quoted("a \"b\"") << string_view("view") << flush << '\n';
}

template <class Value>
static void reads(const char* text, std::ios_base& (*manipulator)(std::ios_base&) = std::dec) {
    std::istringstream in(text);
    Value value{};
    in >> manipulator >> value;
    cout << '[' << value << ' ' << in.rdstate() << ' ' << in.rdbuf()->in_avail() << ']';
}

static void input() {
    for (const char* text : {" 12 ", "-7x", "+", "", "99999999999", "-99999999999999999999999"}) {
        reads<int>(text);
        reads<unsigned>(text);
        reads<long>(text);
        reads<bool>(text);
    }
    for (const char* text : {"1.5e2x", "-.5", "1e", ".", "1e999"}) {
        reads<double>(text);
    }
    reads<short>("0x1f", std::hex);
    reads<bool>("true", std::boolalpha);
    reads<bool>("fa", std::boolalpha);
    reads<std::string>("  two words");
    std::stringstream both("first line\nsecond,third\n  fourth fifth\nsixth");
    std::string line;
    char small[4];
    cout << '\n' << bool(getline(both, line)) << line;
    cout << both.ignore(20, ',').gcount() << both.getline(small, 4).rdstate() << small;
    both.clear();
    both.ignore(3) >> std::ws >> small;
    cout << small << both.tellg() << both.rdbuf() << bool(std::cin >> line) << '\n';
    try {
        both.exceptions(std::ios::failbit);
        both >> line;
    } catch (const std::ios::failure& error) {
        cout << error.what() << ' ' << error.code() << '\n';
    }
}

int main() {
    cout << std::unitbuf;
    std::mt19937 random(7);
    trees(random);
    lists_and_tables();
    input();
    cout << std::uniform_int_distribution<>(1, 6)(random) << ' '
         << std::normal_distribution<>()(random) << ' ' << std::stod("2.5") << std::to_string(0.5)
         << std::toupper('a', std::locale()) << std::locale::classic().name() << '\n';
    std::ostringstream text;
    std::ios plain(nullptr);
    plain.copyfmt(cout);
    formats(text);
    cout << std::ostringstream(std::move(text)).str();
    formats(cout);
    cout.copyfmt(plain);
    std::streambuf* console = cout.rdbuf(text.rdbuf());
    cout << 1.0 << " redirected\n";
    cout.rdbuf(console);
    std::cerr << text.str();
    std::clog << "end of probe" << std::endl;
}
