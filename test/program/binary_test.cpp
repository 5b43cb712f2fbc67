#include "support/support.hpp"

#include <fstream>

namespace oclpp::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view typed_source = "typedef struct { int a, b; } Pair;\nkernel void k(global int* "
                                          "out, Pair p) { *out = p.a * p.b + VALUE; }";

struct Cached : OnQueue {
    TempFolder folder;
    ScopedVariable place{"OCLPP_CACHE_DIR", (folder.path / "cache").string()};
    ScopedVariable on{"OCLPP_CACHE", "1"};

    [[nodiscard]] static ProgramBuilder program(int value) {
        return Program::builder().src(typed_source).define("VALUE", value);
    }

    /// Runs "k", and checks that its signature is known.
    [[nodiscard]] int result(const Program& built) const {
        const Kernel k = Kernel::builder().program(built).name("k").queue(queue).build();
        const auto out = buffer({0});
        CHECK_FAILS_AS(ArgError, k.set_arg("p", 1), "expected Pair (8 bytes)");
        k.cmd().args(out, std::array{2, 3}).for_each(1).enq();
        return out.read_vec()[0];
    }
    [[nodiscard]] fs::path only_entry() const {
        return fs::directory_iterator(folder.path / "cache")->path();
    }
    [[nodiscard]] bool unavailable() const {
        return skipped(queue.device().platform().backend() == Backend::oclgrind,
                       "a driver whose binaries are cached");
    }
};

} // namespace

TEST_CASE_FIXTURE(Cached,
                  "a saved binary loads with its signatures, and a damaged one never reaches the driver") {
    const std::vector<std::byte> saved = program(1).cache(false).build(context).binary();
    CHECK(result(Program::builder().binary(saved).build(context)) == 7);

    const auto load = [&](std::span<const std::byte> bytes) {
        return Program::builder().binary(bytes).build(context);
    };
    CHECK_FAILS(load(std::span(saved).first(saved.size() / 2)), "damaged");
    CHECK_FAILS(load(std::span(saved).first(10)), "damaged");
    CHECK_FAILS(load({}), "not a program binary");
    std::vector<std::byte> altered = saved;
    altered[saved.size() / 2] ^= std::byte{1};
    CHECK_FAILS(load(altered), "checksum");
    altered = saved;
    altered[8] = std::byte{2};
    CHECK_FAILS(load(altered), "format version 2");
    CHECK_FAILS(program(1).binary(saved).build(context), "not from both");
}

TEST_CASE_FIXTURE(OnQueue, "a stored binary of format version 1 is read to its last device") {
    for (const char* name : {"version1.binary", "version1-with-details.binary"}) {
        const std::string stored = read_whole(fs::path(variable("OCLPP_TEST_STORED")) / name);
        CHECK_FAILS(
            Program::builder().binary(std::as_bytes(std::span(stored))).build(context),
            "built for 'first' with driver 1 of Stored and 'second' with driver 2 of Stored, not for");
    }
}

TEST_CASE_FIXTURE(Cached, "the cache's folder may have a name that is not ASCII") {
    if (unavailable()) {
        return;
    }
    const std::string name = "J\xc3\xbcrgen \xe6\x9d\x8e";
    const ScopedVariable elsewhere("OCLPP_CACHE_DIR", folder.path.string() + '/' + name);
    CHECK(result(program(1).build(context)) == 7);
    CHECK(program(1).build(context).from_cache());
    CHECK_FALSE(fs::is_empty(folder.path / std::u8string(name.begin(), name.end())));
}

TEST_CASE_FIXTURE(Cached, "the cache hits for the same program, and misses when anything differs") {
    if (unavailable()) {
        return;
    }
    folder.write("value.h", "#define VALUE 1\n");
    const auto builder =
        Program::builder().src("#include <value.h>").src(typed_source).include_dir(folder.path);
    CHECK_FALSE(builder.build(context).from_cache());
    const Program hit = builder.build(context);
    CHECK(hit.from_cache());
    CHECK(result(hit) == 7);
    if (!skipped(on_windows, "POSIX permissions")) {
        CHECK((fs::status(only_entry()).permissions() & (fs::perms::group_all | fs::perms::others_all)) ==
              fs::perms::none);
    }

    folder.write("value.h", "#define VALUE 2\n");
    CHECK(result(builder.build(context)) == 8);
    CHECK_FALSE(ProgramBuilder(builder).option("-cl-mad-enable").build(context).from_cache());
    CHECK_FALSE(ProgramBuilder(builder).cache(false).build(context).from_cache());
    CHECK(program_cache_info().entries == 3);
    const auto bystander = folder.write("cache/notes.txt", "mine");
    CHECK(clear_program_cache() == 3);
    CHECK(fs::exists(bystander));

    const ScopedVariable off("OCLPP_CACHE", "0");
    (void)builder.build(context);
    CHECK(program_cache_info().entries == 0);
}

TEST_CASE_FIXTURE(Cached, "a damaged, foreign or shared entry only costs a rebuild") {
    if (unavailable()) {
        return;
    }
    (void)program(5).build(context);
    const std::string foreign = read_whole(only_entry());
    clear_program_cache();
    (void)program(1).build(context);
    const fs::path entry = only_entry();
    const std::string good = read_whole(entry);
    std::string flipped = good;
    flipped[good.size() - 20] ^= 1;
    for (const std::string& bytes : {std::string(), good.substr(0, good.size() / 2), flipped, foreign}) {
        std::ofstream(entry, std::ios::binary) << bytes;
        const Program rebuilt = program(1).build(context);
        CHECK_FALSE(rebuilt.from_cache());
        CHECK(result(rebuilt) == 7);
        CHECK(program(1).build(context).from_cache());
    }
    if (!skipped(on_windows, "POSIX permissions")) {
        fs::permissions(entry, fs::perms::others_write, fs::perm_options::add);
        CHECK_FALSE(program(1).build(context).from_cache());
    }

    const ScopedVariable blocked("OCLPP_CACHE_DIR", (folder.write("file", "") / "below").string());
    CHECK(result(program(1).build(context)) == 7);
}

TEST_CASE_FIXTURE(Cached, "the cache is pruned to its cap, the longest unused first") {
    if (unavailable()) {
        return;
    }
    const ScopedVariable cap("OCLPP_CACHE_MAX_MIB", "1");
    const auto aged = [&](std::string_view name, int hours) {
        const fs::path file = folder.write(name, std::string(600000, 'x'));
        fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(hours));
        return file;
    };
    const std::array files{aged("cache/1.oclpp", 2), aged("cache/2.oclpp", 3),
                           aged("cache/3.oclpp.77.tmp", 2)};
    (void)program(1).build(context);
    CHECK(fs::exists(files[0]));
    CHECK_FALSE(fs::exists(files[1]));
    CHECK_FALSE(fs::exists(files[2]));
    CHECK(program(1).build(context).from_cache());
}

} // namespace oclpp::test
