#include "data/scalars.hpp"
#include "data/table.hpp"
#include "data_support.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace oclpp::test {
namespace {

using namespace std::string_literals;
using data::TableHints;
using Doubles = std::vector<double>;

template <class T = double>
data::Array table(const std::string& text, const std::string& columns = "", const TableHints& hints = {},
                  std::size_t width = 1) {
    return read_table(data::Input::of(text, "'t.csv'"), {element_type<T>().scalar, columns, width, hints},
                      [](const std::string&) {});
}

template <class T = double>
std::vector<T> read(const std::string& text, const std::string& columns = "", const TableHints& hints = {}) {
    CAPTURE(text);
    return numbers_of<T>(table<T>(text, columns, hints));
}

template <class T = double>
void refused(const std::string& text, const std::string& columns, const std::string& part) {
    CAPTURE(text);
    check_refused([&] { table<T>(text, columns); }, part);
}

TableHints separator(char which) {
    return {which, {}};
}

TableHints decimal(char mark) {
    return {{}, mark};
}

TableHints lines(std::size_t first, std::size_t last) {
    return {{}, {}, first, last};
}

std::string utf16(std::string_view ascii, bool big_endian) {
    std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : ascii) {
        bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    }
    return bytes;
}

template <class T>
void check_round_trip(const std::vector<T>& numbers, std::size_t columns, char between) {
    std::string text;
    write_table(array_of(numbers), columns, between, [&](std::string_view part) { text += part; });
    const std::vector<T> back = numbers_of<T>(table<T>(text));
    CHECK(std::ranges::equal(std::as_bytes(std::span(back)), std::as_bytes(std::span(numbers))));
}

template <class T>
std::vector<T> any_bits_but_nans(std::size_t count) {
    std::mt19937_64 random(count);
    std::vector<T> numbers;
    while (numbers.size() < count) {
        const auto value = std::bit_cast<std::array<T, 8 / sizeof(T)>>(random())[0];
        if (!std::isnan(static_cast<data::Plain<T>>(value))) {
            numbers.push_back(value);
        }
    }
    return numbers;
}

TEST_CASE("a column reads the same however it was saved") {
    for (const std::string& text : {
             "item,price\na,1.5\nb,-20\n"s,
             "item;price\r\na;1,5\r\nb;-20\r\n"s,
             "item\tprice\ra b\t1.5\rc d\t-20"s,
             "item   price\n a  1.5\n b  -20  \n"s,
             "\"item\",\"price\"\n\"a, \"\"b\"\"\nc\",\"1,5\"\n\"d\",\"-20\"\n"s,
             "Prices in 2024\n\nitem,price\n\na,1.5\n,\nb,-20\n\n"s,
             "Prices;;\n;;\nitem;Price;\na;1,5;\nb;-20;\n"s,
             "\xEF\xBB\xBFprice,item\n1.5,a\n-20,b\n"s,
             "sep=|\nitem|price\na|1.5\nb|-20\n"s,
             "# item price\n1 15e-1\n# a remark\n2 -2E+1\n"s,
             "#\"item, or\",\"price\"\n1,1.5\n# a \"remark\n2,-20\n"s,
             "# \"item no\" \"price\"\r\n1 1.5\r\n2 -20\r\n"s,
             "\"\",\"price\"\n\"1\",1.5\n\"2\",-20\n"s,
             "price\n1,5\n-20\n"s,
             "Prices in 2024\n\"\"\nprice\n1.5\n-20\n"s,
             "item,price\ncaf\xE9,+1.5\nb,\xE2\x88\x92"
             "20\n"s,
             utf16("item\tprice\r\na\t1,5\r\nb\t-20\r\n", false),
             utf16("item,price\na,1.5\nb,-20\n", true),
         }) {
        CHECK(read(text, "price") == Doubles{1.5, -20});
    }
}

TEST_CASE("columns are chosen by name or number") {
    const std::string text = "x,y,z\n1,2,3\n4,5,6\n";
    CHECK(read(text, "2") == Doubles{2, 5});
    CHECK(read(text, "z,x") == Doubles{3, 1, 6, 4});
    CHECK(table(text, "*").shape == data::Shape{2, 3});
    CHECK(table(text, "", {}, 3).shape == data::Shape{2, 3});
    CHECK(read("1 2\n3 4\n") == Doubles{1, 2, 3, 4});
    refused(text, "", "choose a column");
    refused(text, "w", "no column 'w'; its columns are 1 'x', 2 'y', 3 'z'");
    refused(text, "4", "no column '4'");
    refused("x,x\n1,2\n", "x", "both called 'x'");
}

TEST_CASE("thousands may be grouped") {
    CHECK(read("a;b\nx;1.234,5\ny;1.000\n", "b") == Doubles{1234.5, 1000});
    CHECK(read("a,b\nx,\"1,234.5\"\ny,1'000\n", "b") == Doubles{1234.5, 1000});
    refused("a;b\nx;1.23.4\n", "b", "line 2, column 2");
}

TEST_CASE("what has two readings is refused, until a hint settles it") {
    refused("1,5\n2,5\n", "", "line 1, column 1: '1,5' is one number or several");
    CHECK(read("1,5\n2,5\n", "", separator(',')) == Doubles{1, 5, 2, 5});
    CHECK(read("1,5\n2,5\n", "", decimal(',')) == Doubles{1.5, 2.5});

    refused("a;b\nx;1.234\n", "b", "line 2, column 2 (b): '1.234' has a decimal mark or");
    CHECK(read("a;b\nx;1.234\n", "b", decimal(',')) == Doubles{1234});
    CHECK(read("a;b\nx;1.234\n", "b", decimal('.')) == Doubles{1.234});

    refused("a;b\nx;1,5\ny;2.5\n", "b", "line 3, column 2 (b): '2.5' does not have the decimal comma");

    refused("date;price\n01.02;1,234\n02.02;2,500\n", "price", "has a decimal mark or");
    CHECK(read("rate;price\n0,5;1.234\n", "price") == Doubles{1234});

    refused("1 234\n12 000\n", "", "is one number or several");
    CHECK(read("1 234\n12 000\n", "", separator(data::no_separator)) == Doubles{1234, 12000});

    const std::string by_year = "product,2023,2024\na,10,20\nb,30,40\n";
    refused(by_year, "3", "names are years");
    CHECK(read(by_year, "2024", lines(2, 0)) == Doubles{20, 40});
    CHECK(read("a,1999\nb,2001\n", "2") == Doubles{1999, 2001});

    for (const char* label : {"Total sales", "Subtotal:", "Grand Total"}) {
        refused("a,b\nx,1\ny,2\n"s + label + ",3\n", "b", "marks a row of totals");
    }
    const std::string with_total = "a,b\nx,1\ny,2\nTotal,3\n";
    refused(with_total, "b", "--lines 2-3");
    CHECK(read(with_total, "b", lines(2, 3)) == Doubles{1, 2});
}

TEST_CASE("row names that the header leaves out are never taken for data") {
    for (const std::string& text : {
             "\"height\" \"weight\"\n\"1\" 30 4.5\n\"2\" 55 20.5\n"s,
             "height\tweight\r\n7\t30\t4.5\r\n3\t55\t20.5\r\n"s,
             "height;weight\nRex;30;4,5\nTom;55;20,5\n"s,
             "height\n1 30\n2 55\n"s,
         }) {
        for (const char* columns : {"", "*", "2", "height"}) {
            refused(text, columns, "line 1, column 1: the line has one cell fewer than those below");
        }
        CHECK(read(text, "2", lines(2, 0)) == Doubles{30, 55});
    }
    for (const char* columns : {"", "age"}) {
        refused("age\n1,45\n2,28\n", columns, "'1,45' is one number or a row name and a number");
        refused("age\n1 450\n2 280\n", columns, "'1 450' is one number or a row name and a number");
        CHECK(read("age\n1,45\n2,28\n", columns, decimal(',')) == Doubles{1.45, 2.28});
        CHECK(read("age\n1,45\n1,28\n", columns) == Doubles{1.45, 1.28});
    }
}

TEST_CASE("a bad cell or row is named by line and column") {
    refused("a,b\n1,2\n3,\n5,6\n", "b", "'t.csv', line 3, column 2 (b): the cell is empty");
    refused("a,b\n1,2\n\n3,n/a\n5,6\n", "b", "line 4, column 2 (b): 'n/a' is not a number");
    refused("a,b\n\"two\nlines\",2\nx,#N/A\n", "b", "line 4, column 2");
    refused("a,b\n1,2\n3,4,5\n6,7\n", "a", "line 3, column 3: the line has 3 cells");
    refused("a,b\n1,2\n3\n6,7\n", "a", "line 3, column 2: the line has 1 cell");
    refused("n/a\n1\n2\n", "", "line 1, column 1");
    refused("1\n2\noops\n3\n4\n", "", "line 3, column 1");
    refused("", "", "holds no numbers");
    refused("a,b\n", "a", "holds no numbers");
    refused("PK\x03\x04\0\0"s, "", "export it as CSV");
}

TEST_CASE("a spoiled first number does not pass for a header in silence") {
    refused("about 0.5\n1\n2\n", "", "line 1, column 1: 'about 0.5' is not a number");
    refused("\xEF\xBC\x95\n1\n2\n", "", "line 1, column 1");
    refused("\"\"\noops\n2\n", "", "line 2, column 1: 'oops' is not a number");
    refused("x\n\"\"\n2\n", "", "line 2, column 1: the cell is empty");
    CHECK(read("about 0.5\n1\n2\n", "about 0.5") == Doubles{1, 2});
    std::string notes;
    read_table(data::Input::of("about 5\n1\n2\n", "t"), {}, [&](const std::string& note) { notes += note; });
    CHECK(notes == "t: line 1 was taken for a header");
}

TEST_CASE("a number must fit its type") {
    CHECK(read<int>("1.0\n-2e3\n") == std::vector{1, -2000});
    CHECK(read<std::uint64_t>("18446744073709551615\n9007199254740993.0\n") ==
          std::vector<std::uint64_t>{18446744073709551615U, 9007199254740993});
    refused<int>("1\n2.5\n", "", "line 2, column 1: '2.5' is not whole");
    refused<uchar>("256\n", "", "outside the range of uchar");
    refused<uint>("-1\n", "", "outside the range of uint");
    refused<float>("1e39\n", "", "outside the range of float");
    refused<half>("70000\n", "", "outside the range of half");
    CHECK(std::isnan(read("NaN\n1\n")[0]));
    CHECK(read("-inf\n1\n")[0] == -std::numeric_limits<double>::infinity());
}

TEST_CASE("decimals of any length are rounded as the C library rounds them") {
    std::mt19937_64 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): failures must repeat
    std::string text = "-0\n.5\n5.\n";
    std::vector<float> floats{-0.0F, 0.5F, 5};
    Doubles doubles{-0.0, 0.5, 5};
    while (text.size() < std::size_t{3} << 20U) {
        std::string cell = std::to_string(random()).substr(1, 1 + (random() % 18));
        cell.insert(random() % cell.size(), random() % 4 == 0 ? "" : ".");
        floats.push_back(std::stof(cell));
        doubles.push_back(std::stod(cell));
        text += cell + '\n';
    }
    CHECK((numbers_of<float>(table<float>(text)) == floats));
    CHECK((numbers_of<double>(table(text)) == doubles));
    refused("1\n.\n2\n", "", "'.' is not a number");
}

TEST_CASE("written numbers read back exactly") {
    for (const char between : {',', '\t', data::spaces}) {
        for (const std::size_t columns : {1U, 2U, 3U}) {
            CAPTURE(between);
            CAPTURE(columns);
            check_round_trip(any_bits_but_nans<float>(6000), columns, between);
            check_round_trip(any_bits_but_nans<double>(6000), columns, between);
            check_round_trip(any_bits_but_nans<half>(6000), columns, between);
            check_round_trip(any_bits_but_nans<std::int64_t>(60), columns, between);
            check_round_trip(std::vector{1, 500, 250, 2, 125, 750}, columns, between);
            check_round_trip(std::vector{1.125F, 2.375F, -0.0F, 3.0F, 4.0F, 5.0F}, columns, between);
        }
    }
}

} // namespace
} // namespace oclpp::test
