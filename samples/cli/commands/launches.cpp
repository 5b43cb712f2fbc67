#include "commands/launches.hpp"

#include "arguments/numbers.hpp"
#include "results/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace oclpp::cli {
namespace {

/// The extent that all of a kernel's images share or, without any, the length that all its buffers share. Any
/// other guess could run it out of bounds.
Dims common_size(const Kernel& kernel, const DeviceArrays& arrays) {
    std::vector<Dims> extents;
    std::vector<Dims> lens;
    for (const Param& param : kernel.params()) {
        if (const auto found = arrays.find(param.name); found != arrays.end()) {
            const DeviceArray& array = found->second;
            if (array.layout) {
                extents.push_back(array.layout->extent);
            } else {
                lens.emplace_back(param.type.size == 0 || param.type.size == array.type.size
                                      ? array.len()
                                      : array.len() * array.type.size / param.type.size);
            }
        }
    }
    const std::vector<Dims>& sizes = extents.empty() ? lens : extents;
    if (sizes.empty() || std::ranges::count(sizes, sizes.front()) != std::ssize(sizes)) {
        throw UsageError(fmt::format(
            "give the work size with --for-each N or --global X,Y; for {}, the {} to take it from",
            kernel.name(), extents.empty() ? "buffers have no one length" : "images have no one size"));
    }
    const std::size_t used = kernel.dimensions_used();
    if (used > sizes.front().rank() || (used == 0 && extents.empty())) {
        throw UsageError(fmt::format("give the work size with --for-each X,Y or --global X,Y; {} {}",
                                     kernel.name(),
                                     used == 0 ? "may have several dimensions, and its source doesn't tell"
                                               : fmt::format("has several dimensions ({})", used)));
    }
    return sizes.front();
}

Dims work_size(const Kernel& kernel, const Options& options, const DeviceArrays& arrays) {
    if (!options.for_each.empty()) {
        return parse_dims(options.for_each, "--for-each");
    }
    return options.global.empty() ? common_size(kernel, arrays) : parse_dims(options.global, "--global");
}

} // namespace

Launches::Launches(std::vector<Kernel> kernels, const Options& options, const DeviceArrays& arrays)
    : kernels_(std::move(kernels)) {
    const bool is_for_each = options.global.empty() && options.local.empty();
    for (const Kernel& kernel : kernels_) {
        if (is_for_each && std::ranges::count(kernel.params(), ParamKind::local, &Param::kind) != 0) {
            throw UsageError("a kernel with local memory needs --local X,Y or --global X,Y, not --for-each");
        }
        const Dims size = sizes_.emplace_back(work_size(kernel, options, arrays));
        KernelCmd command = kernel.cmd();
        if (!options.local.empty()) {
            command.local_work_size(parse_dims(options.local, "--local"));
        }
        if (!options.offset.empty()) {
            command.global_work_offset(parse_dims(options.offset, "--offset"));
        }
        commands_.push_back(is_for_each ? command.for_each(size) : command.global_work_size(size));
    }
}

DeviceArrays Launches::backups_of(const DeviceArrays& arrays) const {
    DeviceArrays backups;
    for (const Kernel& kernel : kernels_) {
        for (const Param& param : kernel.params()) {
            // Another kernel may read an image before this one writes it.
            if (arrays.contains(param.name) && !param.is_const &&
                (!param.is_write_only || kernels_.size() > 1)) {
                backups.emplace(param.name, arrays.at(param.name).alike(param.name));
            }
        }
    }
    return backups;
}

std::vector<KernelRun> Launches::run(std::size_t rounds, const DeviceArrays& arrays,
                                     DeviceArrays backups) const {
    for (auto& [name, backup] : backups) {
        backup.allocate(kernels_.front().default_queue());
        arrays.at(name).copy_to(backup);
    }
    const std::size_t count = kernels_.size();
    Progress progress("running " + (count == 1 ? kernels_.front().name() : "the kernels"),
                      rounds * count == 1 ? 0 : rounds * count);
    std::vector<std::vector<double>> seconds(count);
    for (std::size_t round = 0; round < rounds; ++round) {
        for (const auto& [name, backup] : backups) {
            backup.copy_to(arrays.at(name));
        }
        for (std::size_t i = 0; i < count; ++i, progress.advance()) {
            const Event done;
            KernelCmd(commands_[i]).enew(done).enq({});
            seconds[i].push_back(std::chrono::duration<double>(done.duration({})).count());
        }
    }
    std::vector<KernelRun> runs;
    runs.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        runs.push_back({kernels_[i].name(), sizes_[i], Timing(std::move(seconds[i]))});
    }
    return runs;
}

} // namespace oclpp::cli
