#pragma once

#include <oclpp/base/shared.hpp>

#include <exception>
#include <source_location>
#include <string>
#include <string_view>

namespace oclpp {

/// A place in the user's code. Functions that can fail take one as a last, defaulted parameter.
using Site = std::source_location;

/// What the library throws. `what()` names the object, the numbers, the remedy and the caller's line.
class OCLPP_API Error : public std::exception {
public:
    Error(cl_int status, std::string message, Site where = {});

    [[nodiscard]] const char* what() const noexcept override;
    /// The driver's status code, or the one that OpenCL defines for the mistake that the library caught.
    [[nodiscard]] cl_int status() const noexcept { return status_; }
    /// The call that failed. Its line is 0 where the function takes no Site.
    [[nodiscard]] Site where() const noexcept { return where_; }

    /// Sets `where()`, unless it is already known.
    void locate(Site where);
    /// Puts `context` in front of the message.
    void prefix(std::string_view context);

private:
    void set_message(std::string message);

    struct Text;
    detail::Boxed<Text> text_;
    cl_int status_;
    Site where_;
};

/// A program did not build. `what()` holds the log too.
class OCLPP_API BuildError : public Error {
public:
    BuildError(cl_int status, const std::string& summary, std::string log);
    /// The compiler's messages, with the user's own file names and lines.
    [[nodiscard]] const std::string& log() const noexcept;

private:
    detail::Boxed<std::string> log_;
};

/// A kernel argument is missing, or does not fit its parameter.
class OCLPP_API ArgError : public Error {
public:
    using Error::Error;
};

/// The device or its driver lacks a feature.
class OCLPP_API Unsupported : public Error {
public:
    explicit Unsupported(std::string message);
};

/// The name of a status code, such as "CL_OUT_OF_RESOURCES", or "status -9999" for an unknown one.
OCLPP_API std::string status_name(cl_int status);

namespace detail {

/// Throws an Error from inline code, which may be compiled without exceptions.
[[noreturn]] OCLPP_API void throw_error(cl_int status, std::string message);

} // namespace detail
} // namespace oclpp
