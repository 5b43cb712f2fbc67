#pragma once

#include "data/array.hpp"

#include <png.h>

#include <csetjmp>
#include <cstdio>

namespace oclpp::data {

/// libpng's state for one picture, with its errors turned into exceptions.
class PngCodec {
public:
    enum class Mode : std::uint8_t { read, write };

    /// An error's message follows `complaint`.
    PngCodec(Mode mode, std::string complaint)
        : png((mode == Mode::read ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING,
                                                                                      this, fail, ignore)),
          info(png_create_info_struct(png)), mode_(mode), complaint_(std::move(complaint)) {
        if (info == nullptr) {
            destroy();
            throw std::bad_alloc();
        }
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;
    ~PngCodec() { destroy(); }

    /// Runs calls of libpng, and throws DataError if one fails. libpng jumps out of `calls`, which must
    /// therefore hold nothing that has a destructor.
    template <class Calls>
    void run(const Calls& calls) {
        if (setjmp(png_jmpbuf(png)) != 0) { // NOLINT(cert-err52-cpp)
            throw DataError(complaint_ + message_.data());
        }
        calls();
    }

    png_structp png;
    png_infop info;

private:
    static void fail(png_structp state, png_const_charp text) {
        auto& message = static_cast<PngCodec*>(png_get_error_ptr(state))->message_;
        (void)std::snprintf(message.data(), message.size(), "%s", text);
        png_longjmp(state, 1);
    }
    /// Warnings are about colour profiles and other chunks that don't touch the numbers.
    static void ignore(png_structp /*state*/, png_const_charp /*text*/) {}

    void destroy() {
        if (mode_ == Mode::read) {
            png_destroy_read_struct(&png, &info, nullptr);
        } else {
            png_destroy_write_struct(&png, &info);
        }
    }

    Mode mode_;
    std::string complaint_;
    std::array<char, 256> message_{};
};

} // namespace oclpp::data
