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
        return detail::Internals::make<Buffer<T>>(create_untyped(element_type<T>(), site));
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
    /// A builder with the queue set, and the dims if there are any.
    template <ImagePixel P = AnyPixel>
    [[nodiscard]] ImageBuilder<P> image_builder() const {
        return Image<P>::builder().queue(queue_).dims(dims_);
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
    [[nodiscard]] Memory create_untyped(const ElementType& element, Site site) const;

    Queue queue_;
    Program program_;
    Dims dims_;
};

/// Needs a source. With no device or context, it uses `Device::select()`.
class [[nodiscard]] OCLPP_API ProQueBuilder {
public:
    ProQueBuilder& src(std::string_view text) &;
    ProQueBuilder src(std::string_view text) && { return std::move(src(text)); }

    ProQueBuilder& src_file(const Path& file) &;
    ProQueBuilder src_file(const Path& file) && { return std::move(src_file(file)); }

    /// For defines, options and the rest. It replaces the sources given so far.
    ProQueBuilder& program(const ProgramBuilder& builder) &;
    ProQueBuilder program(const ProgramBuilder& builder) && { return std::move(program(builder)); }

    ProQueBuilder& dims(const Dims& dims) &;
    ProQueBuilder dims(const Dims& dims) && { return std::move(this->dims(dims)); }

    ProQueBuilder& device(const Device& device) &;
    ProQueBuilder device(const Device& device) && { return std::move(this->device(device)); }

    ProQueBuilder& context(const Context& context) &;
    ProQueBuilder context(const Context& context) && { return std::move(this->context(context)); }

    ProQueBuilder& profiling(bool on = true) &;
    ProQueBuilder profiling(bool on = true) && { return std::move(profiling(on)); }

    [[nodiscard]] ProQue build(Site site = Site::current()) const;

private:
    struct Spec;
    detail::Boxed<Spec> spec_;
};

inline ProQueBuilder ProQue::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, const ProQue& pro_que);

} // namespace oclpp
