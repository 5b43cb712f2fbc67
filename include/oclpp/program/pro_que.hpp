#pragma once

#include <oclpp/program/kernel.hpp>

namespace oclpp {

class ProQueBuilder;

/// A program and a queue, with a size that its buffers and kernels share: the short way to a first result.
class OCLPP_API ProQue {
public:
    ProQue() = default;
    /// Throws Error unless both are of one context.
    ProQue(Queue queue, Program program, Dims dims = {}, Site site = Site::current());
    [[nodiscard]] static ProQueBuilder builder();

    /// A zeroed buffer of `dims().len()` elements. Throws Error if there are no dims.
    template <Element T>
    [[nodiscard]] Buffer<T> create_buffer(Site site = Site::current()) const {
        const auto zero = std::bit_cast<T>(std::array<std::byte, sizeof(T)>{});
        return buffer_builder<T>().len(required_len(site)).fill_val(zero).build(site);
    }
    /// A builder with the queue set, and the length if there are dims.
    template <Element T>
    [[nodiscard]] BufferBuilder<T> buffer_builder() const {
        auto builder = Buffer<T>::builder().queue(queue_);
        if (dims_.rank() != 0) {
            builder.len(dims_.len());
        }
        return builder;
    }
    /// A builder with the program, the name and the queue set, and the global work size if there are dims.
    [[nodiscard]] KernelBuilder kernel_builder(std::string_view name) const;

    [[nodiscard]] const Queue& queue() const noexcept { return queue_; }
    [[nodiscard]] const Program& program() const noexcept { return program_; }
    [[nodiscard]] Context context() const { return queue_.context(); }
    [[nodiscard]] Device device() const { return queue_.device(); }
    [[nodiscard]] const Dims& dims() const noexcept { return dims_; }
    /// For the buffers and kernels made from now on.
    void set_dims(const Dims& dims) noexcept { dims_ = dims; }
    void finish(WaitMode mode = WaitMode::driver, Site site = Site::current()) const {
        queue_.finish(mode, site);
    }

    explicit operator bool() const noexcept { return static_cast<bool>(queue_); }
    friend bool operator==(const ProQue&, const ProQue&) = default;

private:
    [[nodiscard]] std::size_t required_len(Site site) const;

    Queue queue_;
    Program program_;
    Dims dims_;
};

/// Needs a source. With no device or context, it uses `Device::select()`.
class [[nodiscard]] OCLPP_API ProQueBuilder {
public:
    ProQueBuilder& src(std::string_view text) & {
        program_.src(text);
        return *this;
    }
    ProQueBuilder src(std::string_view text) && { return std::move(src(text)); }

    ProQueBuilder& src_file(const Path& file) & {
        program_.src_file(file);
        return *this;
    }
    ProQueBuilder src_file(const Path& file) && { return std::move(src_file(file)); }

    /// For defines, options and the rest. It replaces the sources given so far.
    ProQueBuilder& program(ProgramBuilder builder) & { return set(program_, std::move(builder)); }
    ProQueBuilder program(ProgramBuilder builder) && { return std::move(program(std::move(builder))); }

    ProQueBuilder& dims(const Dims& dims) & { return set(dims_, dims); }
    ProQueBuilder dims(const Dims& dims) && { return std::move(this->dims(dims)); }

    ProQueBuilder& device(Device device) & { return set(device_, std::move(device)); }
    ProQueBuilder device(Device device) && { return std::move(this->device(std::move(device))); }

    ProQueBuilder& context(Context context) & { return set(context_, std::move(context)); }
    ProQueBuilder context(Context context) && { return std::move(this->context(std::move(context))); }

    ProQueBuilder& profiling(bool on = true) & { return set(profiling_, on); }
    ProQueBuilder profiling(bool on = true) && { return std::move(profiling(on)); }

    [[nodiscard]] ProQue build(Site site = Site::current()) const;

private:
    template <class Field>
    ProQueBuilder& set(Field& field, Field value) {
        field = std::move(value);
        return *this;
    }

    ProgramBuilder program_;
    Dims dims_;
    Device device_;
    Context context_;
    bool profiling_ = false;
};

inline ProQueBuilder ProQue::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, const ProQue& pro_que);

} // namespace oclpp
