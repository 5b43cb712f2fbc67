// Stands in for libFuzzer, with the same inputs on every run. Usage: PROGRAM -runs=N SEED_FOLDER
#include "fuzz.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace {

using namespace std::string_view_literals;

class Mutator {
public:
    explicit Mutator(const std::vector<std::string>& seeds) : seeds_(&seeds) {}

    std::string next() {
        std::string input = any_seed();
        for (std::size_t changes = 1 + below(4); changes != 0; --changes) {
            change(input);
        }
        return input;
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    const std::string& any_seed() { return (*seeds_)[below(seeds_->size())]; }

    void change(std::string& input) {
        constexpr std::string_view telling = "\0\1\x7F\x80\xFF\n\r\t \"'\\#/*<>(),;:.-09e"sv;
        const std::size_t at = below(input.size() + 1);
        const std::string& other = any_seed();
        const std::string piece = other.substr(below(other.size() + 1), 1 + below(48));
        switch (below(7)) {
        case 0: input.resize(at); break;
        case 1: input.erase(at, 1 + below(16)); break;
        case 2: input.insert(at, piece); break;
        case 3: input.replace(at, piece.size(), piece); break;
        case 4: input.insert(at, 1 + below(3), telling[below(telling.size())]); break;
        case 5: input.replace(at, 1, 1, telling[below(telling.size())]); break;
        default: input.replace(at, 1, 1, static_cast<char>(below(256)));
        }
    }

    const std::vector<std::string>* seeds_;
    std::mt19937_64 random_{1}; // NOLINT(cert-msc32-c, cert-msc51-cpp): failures must repeat
};

void try_input(const std::string& input) {
    // With no spare capacity, a sanitizer sees a read past the end.
    const std::vector<std::uint8_t> exact(input.begin(), input.end());
    LLVMFuzzerTestOneInput(exact.data(), exact.size());
}

} // namespace

int main(int argc, char** argv) {
    constexpr std::string_view flag = "-runs=";
    oclpp::fuzz::expect(argc == 3 && std::string_view(argv[1]).starts_with(flag),
                        "the arguments are -runs=N SEED_FOLDER");
    std::vector<std::string> seeds;
    for (const auto& entry : std::filesystem::directory_iterator(argv[2])) {
        std::ifstream file(entry.path(), std::ios::binary);
        seeds.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    }
    oclpp::fuzz::expect(!seeds.empty(), "there are seeds");
    std::ranges::sort(seeds);
    std::ranges::for_each(seeds, try_input);
    Mutator mutator(seeds);
    for (unsigned long left = std::stoul(argv[1] + flag.size()); left != 0; --left) {
        try_input(mutator.next());
    }
}
