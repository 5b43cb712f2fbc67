#include "../support/support.hpp"
#include "second.hpp"

#include <oclpp/offload.hpp>

namespace {

struct Body {
    float mass;
    int count;
};

enum class Gear : std::int8_t { reverse = -2 };

} // namespace

template <>
inline constexpr std::string_view oclpp::offload::type_name<Body> = "Body";

namespace oclpp::test {
namespace {

using offload::constant;
using Longs = std::vector<std::int64_t>;

template <class T>
struct Tripler {
    template <int Factor = 3>
    static std::vector<T> apply(const Queue& queue, const std::vector<T>& values) {
        const auto buffer = Buffer<T>::from_slice(queue, values);
        offload::kernel<"scale", T, constant<Factor>>(queue).cmd().args(buffer).for_each(values.size()).enq();
        return buffer.read_vec();
    }
};

template <class... Parameters>
Longs described(const Queue& queue) {
    const auto out = Buffer<std::int64_t>::from_slice(queue, Longs(3));
    offload::kernel<"describe", Parameters...>(queue).cmd().args(out).global_work_size(1).enq();
    return out.read_vec();
}

TEST_CASE_FIXTURE(OnQueue, "instances are found through nested templates") {
    CHECK(offload::mode == offload::Mode::host);
    CHECK(Tripler<int>::apply(queue, {1, 2}) == Ints{3, 6});
    CHECK(Tripler<float>::apply<4>(queue, {0.5F}) == Floats{2});
    CHECK(Tripler<std::int8_t>::apply(queue, {-5}) == std::vector<std::int8_t>{-15});
}

TEST_CASE_FIXTURE(OnQueue, "constants keep their values, whatever their type") {
    CHECK(described<std::int16_t, constant<Gear::reverse>>(queue) == Longs{2, -2, -100});
    CHECK(described<int3, constant<true>>(queue) == Longs{16, 1, 100});
    CHECK(described<char, constant<INT64_MIN>>(queue) == Longs{1, INT64_MIN, -100});
    CHECK(described<char, constant<UINT64_MAX>>(queue) == Longs{1, -1, 100});
    static_assert(std::same_as<offload::Launcher<"scale", int, constant<3U>>,
                               offload::Launcher<"scale", cl_int, constant<3L>>>);
}

TEST_CASE_FIXTURE(OnQueue, "a struct is a parameter by its typedef's name") {
    const auto bodies = Buffer<Body>::with_capacity(queue, 2);
    offload::kernel<"spread", Body>(queue).cmd().args(bodies, Body{1.5F, 7}).for_each(2).enq();
    CHECK(bodies.read_vec()[1].count == 7);
    CHECK(described<Body>(queue)[0] == -8);
}

TEST_CASE_FIXTURE(OnQueue, "a kernel that a macro makes is found") {
    const auto out = buffer({0, 0, 0});
    offload::kernel<"move_up", int>(queue).cmd().args(out, buffer({4, 5})).for_each(2).enq();
    CHECK(out.read_vec() == Ints{0, 4, 5});
}

TEST_CASE_FIXTURE(OnQueue, "a launcher's pointer to arrays takes a buffer of their elements") {
    const auto swap_pairs = offload::kernel<"swap_pairs", int>(queue);
    const auto pairs = buffer({1, 2, 3, 4});
    swap_pairs.cmd().args(pairs).for_each(2).enq();
    CHECK(pairs.read_vec() == Ints{2, 1, 4, 3});
    CHECK_FAILS_AS(ArgError, swap_pairs.cmd().args(pairs.as<float>()).for_each(2).enq(), "got Buffer<float>");
}

TEST_CASE_FIXTURE(OnQueue, "a launcher is a kernel like any other") {
    const auto values = buffer({0, 10});
    const offload::Launcher<"add"> add = offload::kernel<"add">(context);
    CHECK(add.signature() == "add(global int* values, int amount)");

    auto typed = add.cmd().queue(queue).for_each(2).args(values, 1U);
    const KernelCmd plain = typed;
    Chain()
        .then(typed)
        .then(plain)
        .then(add.cmd().args(ArgSet().bind(values, Access::read_write), 2).for_each(1).queue(queue))
        .enq();
    CHECK(values.read_vec() == Ints{4, 12});

    add.set_arg("values", values);
    add.set_arg("amount", 100);
    add.clone().set_default_queue(queue).cmd().for_each(2).enq_async().get();
    CHECK(values.read_vec() == Ints{104, 112});
    CHECK_FAILS_AS(ArgError, offload::kernel<"add">(queue).cmd().for_each(2).enq(), "'values': missing");
    CHECK_FAILS_AS(ArgError, add.cmd().args(values, INT64_MAX).for_each(2).queue(queue).enq(),
                   "range does not hold");
}

TEST_CASE_FIXTURE(OnQueue, "two bundles in one program keep their kernels apart") {
    const auto values = buffer({10});
    second_scale(queue).cmd().args(values).for_each(1).enq();
    offload::kernel<"scale", int, constant<3>>(queue).cmd().args(values).for_each(1).enq();
    CHECK(values.read_vec() == Ints{39});
    CHECK(second_bundle() != offload::bundle());
}

TEST_CASE_FIXTURE(OnQueue, "an instance from a source-only bundle is checked at run time") {
    CHECK_FAILS_AS(ArgError, second_scale(queue).cmd().args(buffer(Floats{1})).for_each(1).enq(),
                   "expected global int*");
}

} // namespace
} // namespace oclpp::test
