#pragma once

#include <oclpp/base/dims.hpp>
#include <oclpp/runtime/platform.hpp>

namespace oclpp {

enum class DeviceType : std::uint8_t { gpu, accelerator, cpu, other };

/// How closely host and device share virtual memory.
enum class SvmGrain : std::uint8_t {
    /// The host uses it through maps.
    coarse,
    /// The host uses it directly, and sees a kernel's writes when that has ended.
    fine,
    /// Also while kernels run, through atomic operations.
    fine_with_atomics,
};

/// A processor that runs kernels.
class OCLPP_API Device : public detail::Wrapper<Device, cl_device_id> {
public:
    Device() = default;

    /// The devices of all platforms. Empty if there are none. A platform that fails to list its own is left
    /// out, and the error handler is told.
    [[nodiscard]] static std::vector<Device> list();
    /// The device that `OCLPP_DEVICE` names, else the best one: GPUs before accelerators before CPUs, then
    /// those with memory of their own, then the most compute units. Throws Error if there is none.
    [[nodiscard]] static Device select(Site site = Site::current());
    /// The best device that matches `spec`: "gpu", "cpu", "accelerator", an index into `list()`,
    /// "platform:device" as two indices, or part of a device's or platform's name in any case.
    /// An empty `spec` is the same as none. Throws Error, with the list of devices, if nothing matches.
    [[nodiscard]] static Device select(std::string_view spec, Site site = Site::current());

    [[nodiscard]] Platform platform() const;
    [[nodiscard]] DeviceType type() const;
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string vendor() const;
    /// The driver's text, such as "OpenCL 3.0 CUDA".
    [[nodiscard]] std::string version() const;
    /// Whether the device's OpenCL version is `major_version.minor_version` or later.
    [[nodiscard]] bool version_at_least(unsigned major_version, unsigned minor_version) const;
    [[nodiscard]] std::string driver_version() const;
    [[nodiscard]] std::vector<std::string> extensions() const;
    /// Whether `extensions()` has this whole name.
    [[nodiscard]] bool supports(std::string_view extension) const;
    [[nodiscard]] bool supports_double() const;
    [[nodiscard]] bool supports_images() const;
    [[nodiscard]] bool supports_out_of_order() const;
    /// False also where the loader has only the functions of OpenCL 1.2.
    [[nodiscard]] bool supports_svm(SvmGrain grain = SvmGrain::coarse) const;
    /// Whether it takes SPIR-V, and which: "SPIR-V_1.2" and so on.
    [[nodiscard]] bool supports_il() const { return !il_versions().empty(); }
    [[nodiscard]] std::vector<std::string> il_versions() const;
    /// Whether programs can be compiled in parts and linked.
    [[nodiscard]] bool supports_linking() const;
    /// Whether the device works in the host's own memory, so that transfers cross no link.
    [[nodiscard]] bool shares_host_memory() const;
    /// What the library knows of the device's driver, beyond what that reports.
    [[nodiscard]] DeviceTraits traits() const;

    [[nodiscard]] std::size_t compute_units() const;
    [[nodiscard]] std::size_t max_clock_mhz() const;
    [[nodiscard]] std::size_t max_work_group_size() const;
    [[nodiscard]] Dims max_work_item_sizes() const;
    [[nodiscard]] std::uint64_t global_mem_bytes() const;
    [[nodiscard]] std::uint64_t local_mem_bytes() const;
    /// The size of the largest single buffer.
    [[nodiscard]] std::uint64_t max_alloc_bytes() const;
    /// The alignment of sub-buffers in bits, as OpenCL and `ocl` report it.
    [[nodiscard]] std::size_t mem_base_addr_align() const;
    [[nodiscard]] std::size_t mem_base_addr_align_bytes() const { return mem_base_addr_align() / 8; }

    /// The most parts that it can be split into; 0 if it can't be.
    [[nodiscard]] std::size_t max_sub_devices() const;
    /// As many sub-devices of `units` compute units each as fit. They go into contexts like any device.
    /// Throws Unsupported if the device can't be split this way, and Error if not even one fits.
    [[nodiscard]] std::vector<Device> partition_equally(std::size_t units, Site site = Site::current()) const;
    /// One sub-device for each count of compute units. Throws likewise.
    [[nodiscard]] std::vector<Device> partition_by_counts(const std::vector<std::size_t>& units,
                                                          Site site = Site::current()) const;
    /// The device that this one is a part of; an empty Device for a whole one.
    [[nodiscard]] Device parent() const;

    [[nodiscard]] cl_device_id handle() const noexcept { return handle_.get(); }
    explicit operator bool() const noexcept { return static_cast<bool>(handle_); }
    friend bool operator==(const Device& a, const Device& b) noexcept { return a.handle_ == b.handle_; }

private:
    friend detail::Internals;
    explicit Device(detail::Handle<cl_device_id> handle);

    detail::Handle<cl_device_id> handle_;
};

OCLPP_API std::string to_string(DeviceType type);
OCLPP_API std::string to_string(SvmGrain grain);
OCLPP_API std::ostream& operator<<(std::ostream& out, SvmGrain grain);
OCLPP_API std::ostream& operator<<(std::ostream& out, DeviceType type);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Device& device);

} // namespace oclpp
