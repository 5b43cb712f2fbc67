// Usage: print_source FILE [FOLDER...]. Prints the text that a driver would get, a form feed, and the tokens
// that the reader sees in it.
#include "program/source/code.hpp"

#include <iostream>

int main(int argc, char** argv) try {
    using namespace oclpp::detail;
    const Source source =
        expand_source({.pieces = {{argv[1], std::nullopt}}, .include_dirs = {argv + 2, argv + argc}});
    std::cout << source.text << '\f';
    const Code code({&source});
    for (const Definition& declaration : code.declarations()) {
        for (const Token& token : declaration.tokens) {
            std::cout << token.text << ' ';
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
