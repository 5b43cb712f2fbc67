#include "base/assert.hpp"
#include "base/check.hpp"

#include <cstdio>
#include <cstdlib>
#include <limits>

namespace oclpp {

struct Error::Text {
    std::string message;
    std::string with_site;
};

Error::Error(cl_int status, std::string message, Site where) : status_(status), where_(where) {
    set_message(std::move(message));
}

const char* Error::what() const noexcept {
    return text_ ? text_->value.with_site.c_str() : "";
}

void Error::locate(Site where) {
    if (where_.line() == 0) {
        where_ = where;
        set_message(text_->value.message);
    }
}

void Error::prefix(std::string_view context) {
    set_message(detail::cat(context, text_->value.message));
}

void Error::set_message(std::string message) {
    std::string with_site = message;
    if (where_.line() != 0) {
        const std::string_view file = where_.file_name();
        // After the first line, so that a log or a list below it stays as it is.
        std::size_t at = std::min(message.find('\n'), message.size());
        at -= at > 0 && message[at - 1] == ':' ? 1U : 0U;
        with_site.insert(
            at, detail::cat(" (", file.substr(file.find_last_of("/\\") + 1), ':', where_.line(), ')'));
    }
    text_ = detail::make_ref<detail::Box<Text>>(Text{std::move(message), std::move(with_site)});
}

BuildError::BuildError(cl_int status, const std::string& summary, std::string log)
    : Error(status, summary + ":\n" + log), log_(detail::make_ref<detail::Box<std::string>>(std::move(log))) {
}

const std::string& BuildError::log() const noexcept {
    return log_->value;
}

Unsupported::Unsupported(std::string message) : Error(CL_INVALID_OPERATION, std::move(message)) {}

const char* version() noexcept {
    return OCLPP_VERSION;
}

namespace detail {

void throw_error(cl_int status, std::string message) {
    throw Error(status, std::move(message));
}

void fail_assertion(const char* condition, const char* file, int line) noexcept {
    (void)std::fprintf(stderr, "oclpp: %s:%d: the library has a bug, since this doesn't hold: %s\n", file,
                       line, condition);
    std::abort();
}

void refuse_with(cl_int status, std::initializer_list<TextPart> parts) {
    throw_error(status, cat_parts(parts));
}

void throw_driver_error(cl_int status, std::string_view call) {
    if (status == status_after_fork) {
        refuse(
            CL_INVALID_OPERATION, call,
            " can't work in a child of fork(), which has none of the threads that OpenCL had "
            "started in its parent; fork before the first use of OpenCL, or start a new program with exec");
    }
    const bool full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    refuse(status, call, " failed with ", status_name(status),
           full ? "; free some buffers or work in smaller pieces" : "",
           status == CL_OUT_OF_RESOURCES
               ? "; the device is short of memory or registers, or an earlier kernel went out of bounds"
               : "");
}

void throw_empty(cl_int status, std::string_view type) {
    refuse(status, "this ", type,
           " is an empty handle: it was default-constructed or moved from; build one first");
}

std::size_t checked_add(std::size_t a, std::size_t b, std::string_view what) {
    if (a > std::numeric_limits<std::size_t>::max() - b) {
        refuse(CL_INVALID_VALUE, what, " overflows: ", a, " + ", b);
    }
    return a + b;
}

std::size_t checked_multiply(std::size_t a, std::size_t b, std::string_view what) {
    if (b != 0 && a > std::numeric_limits<std::size_t>::max() / b) {
        refuse(CL_INVALID_VALUE, what, " overflows: ", a, " * ", b);
    }
    return a * b;
}

Error as_error(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const Error& error) {
        return error;
    } catch (const std::exception& other) {
        return {CL_INVALID_OPERATION, other.what()};
    } catch (...) {
        return {CL_INVALID_OPERATION, "an exception that is no std::exception was thrown"};
    }
}

} // namespace detail
} // namespace oclpp
