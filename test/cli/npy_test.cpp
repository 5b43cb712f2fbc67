// Files that NumPy would not write. Those that it does are in scripts/cli_numpy_test.py.
#include "data/npy.hpp"
#include "data_support.hpp"

namespace oclpp::test {
namespace {

std::string npy(const std::string& header, const std::string& numbers = "") {
    return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(header.size()) + '\0' + header + numbers;
}

std::string of_shape(const std::string& shape, const std::string& numbers = "") {
    return npy("{'descr': '|u1', 'fortran_order': False, 'shape': " + shape + "}", numbers);
}

void refused(const std::string& bytes, const std::string& part) {
    check_refused([&] { read_npy(data::Input::of(bytes, "'x.npy'")); }, part);
}

TEST_CASE("a header may be spelled as other writers do") {
    const std::string bytes = npy(R"({"shape":(2L,2L,),"fortran_order":True,"descr":"u1"})", "\1\2\3\4");
    CHECK(numbers_of<uchar>(read_npy(data::Input::of(bytes, "x"))) == std::vector<uchar>{1, 3, 2, 4});
}

TEST_CASE("a file that is cut anywhere is refused") {
    const std::string whole = of_shape("(3,)", "abc");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        refused(whole.substr(0, size), "'x.npy' is truncated");
    }
    refused(whole + whole, "more than one array");
}

TEST_CASE("a header's claims are checked") {
    refused(of_shape("(1099511627776,)"), "claims 1099511627776 bytes");
    refused(of_shape("(4294967296, 4294967296)"), "above the limit");
    refused(of_shape("(-1,)"), "expected a length");
    refused(std::string("\x93NUMPY\x02") + '\0' + "\xFF\xFF\xFF\x7F", "claims a header of");
    refused("\x93NUMPY\x04\x01", "version 4.1");
    refused("PK\x03\x04", ".npz");
    refused(npy("{'descr': '<f4'}"), "'fortran_order' is missing");
    refused(npy("{'descr': '|O'}"), "the type '|O'");
    refused(npy("{'descr': [('a', '<f4')]}"), "holds records");
}

} // namespace
} // namespace oclpp::test
