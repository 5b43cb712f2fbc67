#pragma once

// Kernels that are instantiated, compiled and checked when the program is built. A file is compiled for
//   the host pass      with -DOCLPP_OFFLOAD_BUNDLE=name, and the generated name.offload.hpp in reach;
//   test mode          with -DOCLPP_OFFLOAD_TEST;
//   the metadata pass  with neither.
// Each bundle and mode has an inline namespace of its own, so that one program can hold several.

#include <oclpp/oclpp.hpp>
#include <oclpp/offload/bundle.hpp>
#include <oclpp/offload/instance.hpp>
#include <oclpp/offload/recorder.hpp>
#include <oclpp/offload/typed_kernel.hpp>

#define OCLPP_OFFLOAD_QUOTED(text) #text
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is part of a file's name
#define OCLPP_OFFLOAD_HEADER_OF(name) OCLPP_OFFLOAD_QUOTED(name.offload.hpp)

#if defined(OCLPP_OFFLOAD_TEST)
#define OCLPP_OFFLOAD_NAMESPACE test_mode
#define OCLPP_OFFLOAD_TABLE TestTable
#elif defined(OCLPP_OFFLOAD_BUNDLE)
#include OCLPP_OFFLOAD_HEADER_OF(OCLPP_OFFLOAD_BUNDLE)
#else
#define OCLPP_OFFLOAD_NAMESPACE metadata_mode
#define OCLPP_OFFLOAD_TABLE MetadataTable
#endif

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): the inner name is a macro
namespace oclpp::offload {
inline namespace OCLPP_OFFLOAD_NAMESPACE {

/// What this file is being built for.
constexpr Mode mode = detail::OCLPP_OFFLOAD_TABLE::mode;

/// The bundle that this file was built with. In test mode it is empty, and its kernels record.
inline const Bundle& bundle() {
    return detail::OCLPP_OFFLOAD_TABLE::bundle();
}

/// The type that `kernel` gives.
template <detail::FixedString Name, class... Parameters>
using Launcher = TypedKernel<detail::OCLPP_OFFLOAD_TABLE::Entry<detail::instance_name<Name, Parameters...>>>;

/// A new kernel of an instance, whose parameters are types and `constant`s. Throws as `Bundle::kernel` does.
template <detail::FixedString Name, class... Parameters>
[[nodiscard]] Launcher<Name, Parameters...> kernel(const Context& context, Site site = Site::current()) {
    constexpr auto& name = detail::instance_name<Name, Parameters...>;
    // Naming a member is what leaves the metadata pass its marker.
    static_assert(detail::OCLPP_OFFLOAD_TABLE::Entry<name>::bundled);
    return detail::Internals::make<Launcher<Name, Parameters...>>(
        bundle().kernel(name.view(), context, site));
}

/// With `queue` as its default.
template <detail::FixedString Name, class... Parameters>
[[nodiscard]] Launcher<Name, Parameters...> kernel(const Queue& queue, Site site = Site::current()) {
    return kernel<Name, Parameters...>(queue.context(), site).set_default_queue(queue, site);
}

} // namespace OCLPP_OFFLOAD_NAMESPACE
} // namespace oclpp::offload

#undef OCLPP_OFFLOAD_QUOTED
#undef OCLPP_OFFLOAD_HEADER_OF
#undef OCLPP_OFFLOAD_NAMESPACE
#undef OCLPP_OFFLOAD_TABLE
