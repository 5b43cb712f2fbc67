#include "base/files.hpp"
#include "base/immortal.hpp"
#include "offload/load.hpp"
#include "offload/recording_kernel.hpp"

#include <map>
#include <ostream>

namespace oclpp {
namespace detail {

struct BundleState final : Numbered {
    static constexpr cl_int invalid_status = CL_INVALID_VALUE;
    static constexpr std::string_view type_name = "Bundle";

    explicit BundleState(offload::Mode without_code) : mode(without_code) {}
    explicit BundleState(std::string_view bytes) : programs(read_bundle(bytes)) {
        for (std::size_t index = 0; index < programs.size(); ++index) {
            for (const std::string& kernel : programs[index].kernels) {
                program_of[to_string(programs[index].instance(kernel))] = index;
            }
        }
    }

    offload::Mode mode = offload::Mode::host;
    std::vector<BundledProgram> programs;
    std::map<std::string, std::size_t> program_of;
    std::atomic<bool> strict = false;
    /// Contexts watch this through weak pointers, to drop the bundle's programs once it is gone.
    std::shared_ptr<void> alive = std::make_shared<char>();
};

namespace {

/// The programs that a context has loaded.
class LoadedPrograms {
public:
    explicit LoadedPrograms(ContextState& context) : context_(context) {}

    Loaded get(const BundleState& bundle, std::size_t index) {
        Slot& slot = slot_for(bundle, index);
        const std::scoped_lock lock(slot.mutex);
        if (!slot.parts.handle) {
            Loaded loaded = load_bundled(context_, bundle.programs[index], bundle.strict);
            slot.parts = ProgramParts::of(*loaded.program);
            slot.form = loaded.form;
            return loaded;
        }
        return {slot.parts.assemble(context_), slot.form};
    }

private:
    using Key = std::pair<std::uint64_t, std::size_t>;

    struct Slot {
        std::weak_ptr<void> bundle;
        std::mutex mutex;
        ProgramParts parts;
        offload::Form form = offload::Form::source;
    };

    Slot& slot_for(const BundleState& bundle, std::size_t index) {
        const std::scoped_lock lock(mutex_);
        const auto [slot, is_new] = slots_.try_emplace({bundle.serial, index});
        if (is_new) {
            slot->second.bundle = bundle.alive;
            std::erase_if(slots_, [](const auto& entry) { return entry.second.bundle.expired(); });
        }
        return slot->second;
    }

    ContextState& context_;
    std::mutex mutex_;
    std::map<Key, Slot> slots_;
};

[[noreturn]] void refuse_instance(const BundleState& bundle, const Instance& wanted) {
    if (bundle.mode != offload::Mode::host) {
        refuse(CL_INVALID_OPERATION, "there is no code for ", wanted, " in ", bundle.mode,
               " mode; compile with -DOCLPP_OFFLOAD_BUNDLE=name, and link the host pass's code");
    }
    std::vector<std::string> all;
    std::vector<std::string> alike;
    for (const auto& [name, index] : bundle.program_of) {
        (name.substr(0, name.find('<')) == wanted.kernel ? alike : all).push_back(name);
    }
    refuse(CL_INVALID_KERNEL_NAME, "the bundle has no instance ", wanted, "; it has ",
           bundle.program_of.empty() ? "none at all" : join(alike.empty() ? all : alike, ", "));
}

Loaded load(const BundleState& bundle, const Instance& instance, ContextState& context) {
    const auto found = bundle.program_of.find(to_string(instance));
    if (found == bundle.program_of.end()) {
        refuse_instance(bundle, instance);
    }
    try {
        return context.attachment<LoadedPrograms>().get(bundle, found->second);
    } catch (Error& error) {
        error.prefix(cat(instance, ": "));
        throw;
    }
}

offload::Bundle bundle_of(std::string_view bytes, std::string_view name) {
    try {
        return Internals::make<offload::Bundle>(make_ref<BundleState>(bytes));
    } catch (Error& error) {
        error.prefix(cat('\'', name, "': "));
        throw;
    }
}

} // namespace

const offload::Bundle& bundle_without_code(offload::Mode mode) {
    struct Both {
        offload::Bundle test = Internals::make<offload::Bundle>(make_ref<BundleState>(offload::Mode::test));
        offload::Bundle metadata =
            Internals::make<offload::Bundle>(make_ref<BundleState>(offload::Mode::host_metadata));
    };
    return mode == offload::Mode::test ? immortal<Both>().test : immortal<Both>().metadata;
}

const offload::Bundle& embedded_bundle(std::string_view name, std::string_view bytes, bool strict) {
    const auto* bundle = new offload::Bundle(bundle_of(bytes, name));
    bundle->set_strict(strict);
    return *bundle;
}

} // namespace detail

namespace offload {
using namespace detail;

Bundle::Bundle(std::span<const std::byte> bytes, Site site)
    : state_(located(site, [&] {
          return make_ref<BundleState>(
              std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
      })) {}

Bundle Bundle::open(const Path& file, Site site) {
    return located(site, [&] { return bundle_of(read_file(native(file), bundle_limit), file.string()); });
}

std::vector<std::string> Bundle::instances() const {
    std::vector<std::string> names;
    for (const auto& [name, index] : require(state_).program_of) {
        names.push_back(name);
    }
    return names;
}

Kernel Bundle::kernel(std::string_view instance, const Context& context, Site site) const {
    return located(site, [&] {
        const Instance parsed = Instance::parse(instance);
        if (require(state_).mode == Mode::test) {
            return recording_kernel(parsed, state_of(context));
        }
        const auto program = Internals::make<Program>(load(*state_, parsed, state_of(context)).program);
        return Kernel::builder().program(program).name(parsed.kernel).build(site);
    });
}

Kernel Bundle::kernel(std::string_view instance, const Queue& queue, Site site) const {
    return located(site,
                   [&] { return kernel(instance, queue.context(), site).set_default_queue(queue, site); });
}

Form Bundle::form(std::string_view instance, const Context& context, Site site) const {
    return located(site,
                   [&] { return load(require(state_), Instance::parse(instance), state_of(context)).form; });
}

void Bundle::set_strict(bool strict) const {
    require(state_).strict = strict;
}

bool Bundle::is_strict() const {
    return require(state_).strict;
}

std::string to_string(Form form) {
    return std::array{"binary", "SPIR-V", "source"}.at(static_cast<std::size_t>(form));
}

std::string to_string(Mode mode) {
    return std::array{"host metadata", "device", "host", "test"}.at(static_cast<std::size_t>(mode));
}

std::ostream& operator<<(std::ostream& out, Form form) {
    return out << to_string(form);
}

std::ostream& operator<<(std::ostream& out, Mode mode) {
    return out << to_string(mode);
}

} // namespace offload
} // namespace oclpp
