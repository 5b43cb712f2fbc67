#include "memory/transfer/host_copy.hpp"

#include <oclpp/memory/read_vec.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define OCLPP_HAS_STREAMING_STORES
#endif

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace oclpp::detail {

#ifdef OCLPP_HAS_STREAMING_STORES
namespace {

constexpr std::size_t line_bytes = 64;
constexpr std::size_t stream_bytes = 4096;
constexpr std::size_t streams = 4;
constexpr std::size_t block_bytes = streams * stream_bytes;

/// Works on several pages at once, since the hardware prefetches within a page only.
__attribute__((target("avx"))) void stream_blocks(std::byte* to, const std::byte* from, std::size_t bytes) {
    for (std::size_t block = 0; block < bytes; block += block_bytes) {
        for (std::size_t line = block; line < block + stream_bytes; line += line_bytes) {
#pragma GCC unroll 4
            for (std::size_t at = line; at < line + block_bytes; at += stream_bytes) {
                __builtin_prefetch(from + at + block_bytes, 0, 2);
                const auto* source = reinterpret_cast<const __m256i*>(from + at);
                auto* target = reinterpret_cast<__m256i*>(to + at);
                const __m256i low = _mm256_loadu_si256(source);
                const __m256i high = _mm256_loadu_si256(source + 1);
                _mm256_stream_si256(target, low);
                _mm256_stream_si256(target + 1, high);
            }
        }
    }
    _mm_sfence();
}

} // namespace
#endif

void stream_copy(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
    std::size_t done = 0;
#ifdef OCLPP_HAS_STREAMING_STORES
    if (__builtin_cpu_supports("avx")) {
        const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line_bytes);
        const std::size_t body = (bytes - head) / block_bytes * block_bytes;
        std::memcpy(to, from, head);
        stream_blocks(to + head, from + head, body);
        done = head + body;
    }
#endif
    std::memcpy(to + done, from + done, bytes - done);
}

void expect_large_write([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef __linux__
    // Faulting fresh memory in 4 KiB at a time takes many times longer than the transfer that fills it.
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (bytes >= 16 * huge_page && std::align(huge_page, huge_page, data, bytes) != nullptr) {
        madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace oclpp::detail
