#include "algorithms/call.hpp"

// The build makes this of the file with its includes.
#include "support.h.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// What every device has for a kernel's arguments, less the room for the kernels' own.
constexpr std::size_t most_argument_bytes = 1024 - 64;

kernels::Named named(std::string_view name, const Column& column) {
    return {name, column.memory, column.len};
}

kernels::Named named(std::string_view name, const KernelInput::Source& source) {
    return {name, source.memory->value, source.len};
}

/// The commonest sizes go as numbers, which need no memory of their own.
void bind_value(ArgSet& set, const std::string& bytes) {
    const auto bind_as = [&](auto number) {
        std::memcpy(&number, bytes.data(), sizeof number);
        set.bind(unchecked(number));
    };
    if (bytes.size() == sizeof(uint)) {
        bind_as(uint{});
    } else if (bytes.size() == sizeof(ulong)) {
        bind_as(ulong{});
    } else {
        set.bind(unchecked(std::as_bytes(std::span(bytes))));
    }
}

/// Throws the fault that a kernel has reported, once it has been read into `found`.
struct FaultCheck {
    void operator()() const {
        if (const auto [claim, step, index] = *found; claim != 0) {
            const TermNode& checked = *nodes.at(step).node;
            ulong len = 0;
            std::memcpy(&len, checked.operands[1].node->text.data(), sizeof len);
            kernels::ArgumentChecks(name, site)
                .refuse("got the index ",
                        is_signed_integer(checked.operands[0].type())
                            ? std::to_string(static_cast<std::int64_t>(index))
                            : std::to_string(index),
                        " for ", checked.text, ", which is outside a buffer of length ", len);
        }
    }

    std::shared_ptr<std::array<ulong, 3>> found;
    /// Of each step that checks an index.
    std::vector<Term> nodes;
    std::string_view name;
    Site site;
};

} // namespace

AlgorithmCall::AlgorithmCall(KeptKernels& kernels, std::string_view name,
                             std::initializer_list<const Term*> terms, Site at)
    : kept(kernels), site(at), check(name, at), input(terms), name_(name) {
    if (input.has_doubles) {
        check.can_compute(element_type<double>(), kept.device);
    }
    std::size_t bytes = input.sources.size() * sizeof(ulong);
    for (const KernelInput::Step& step : input.steps) {
        const std::size_t size = step.node->kind == TermNode::Kind::value ? step.node->type.size : 0;
        bytes = size == 0 ? bytes : ((bytes + size - 1) / size * size) + size;
    }
    if (bytes > most_argument_bytes) {
        check.refuse("takes ", bytes, " bytes of buffers and host values, above the limit of ",
                     most_argument_bytes, "; put the values in a buffer, and read them with at()");
    }
    if (input.has_checked_index) {
        fault_ = kernels.scratch.get<ulong>(3, site);
        before_.then(fault_.fill(0));
    }
}

std::size_t AlgorithmCall::len() const {
    const auto first = std::ranges::find(input.sources, true, &KernelInput::Source::is_each);
    if (first == input.sources.end()) {
        check.refuse("needs an each() in its expression, to know the length");
    }
    for (const KernelInput::Source& source : input.sources) {
        if (source.is_each) {
            check.same_len(named("one each()", *first), named("another", source));
        }
    }
    return first->len;
}

bool AlgorithmCall::is_output(const KernelInput::Source& source, const Column& output,
                              std::string_view name) const {
    if (source.is_each) {
        return source.memory->value == output.memory ||
               check.same_or_apart(named(name, output), named("an each()", source));
    }
    check.apart(named(name, output), named("an at()", source));
    return false;
}

void AlgorithmCall::writes_in_step(const Column& output, std::string_view name) const {
    check.exists(named(name, output));
    for (const KernelInput::Source& source : input.sources) {
        if (source.is_each) {
            check.same_len(named(name, output), named("an each()", source));
        }
        (void)is_output(source, output, name);
    }
}

void AlgorithmCall::writes_anywhere(const Column& output, std::string_view name) {
    check.exists(named(name, output));
    for (KernelInput::Source& source : input.sources) {
        if (is_output(source, output, name)) {
            const auto& copy =
                copies_.emplace_front(unchecked(temporary(kept, source.type, source.len, site).memory));
            before_.then(source.memory->value.copy(copy.value).queue(kept.queue));
            source.memory = &copy;
        }
    }
}

ProgramBuilder AlgorithmCall::program(const std::string& defines, std::string_view source) const {
    // The user's functions come before the kernels' macros, whose short names could be theirs.
    ProgramBuilder builder = Program::builder().src(embedded::support_h);
    for (std::size_t slot = 0; slot < input.functions.size(); ++slot) {
        builder.src(source_of(*input.functions[slot], slot), input.functions[slot]->origin);
    }
    return builder.src(source_of(input) + define_line("T", input.type().name()) + defines, "<expression>")
        .src(source);
}

ArgSet AlgorithmCall::arguments() const {
    ArgSet set;
    for (const KernelInput::Source& source : input.sources) {
        set.bind(*source.memory);
    }
    for (const KernelInput::Step& step : input.steps) {
        if (step.node->kind == TermNode::Kind::value) {
            bind_value(set, step.node->text);
        }
    }
    fault_ ? set.bind(fault_) : set.bind(nullptr);
    return set;
}

Chain AlgorithmCall::steps(Chain own) const {
    if (before_.empty()) {
        return own;
    }
    Chain all = Chain(before_).then(own);
    if (fault_) {
        FaultCheck throw_fault{std::make_shared<std::array<ulong, 3>>(),
                               std::vector<Term>(input.steps.size()), name_, site};
        for (std::size_t index = 0; index < input.steps.size(); ++index) {
            if (const TermNode& node = *input.steps[index].node; node.kind == TermNode::Kind::checked) {
                throw_fault.nodes[index].node = std::make_shared<const TermNode>(node);
            }
        }
        all.then(fault_.read(std::span<ulong>(*throw_fault.found))).then(kept.stream().host_fn(throw_fault));
    }
    return all;
}

Column temporary(const KeptKernels& kept, const ElementType& type, std::size_t len, Site site) {
    return {kept.scratch.get<std::byte>(len * type.size, site), type};
}

UntypedAlgorithms::UntypedAlgorithms(const Queue& queue, kernels::Tuning tuning, Site site)
    : kernels_(std::make_shared<KeptKernels>(queue, tuning, site)) {}

Chain PendingValue::into(const Column& target, std::size_t index, Site site) const {
    kernels::ArgumentChecks("into", site).has_index(named("the target", target), index);
    return Chain(steps).then(memory.copy(target.memory)
                                 .len(target.type.size)
                                 .dst_offset(index * target.type.size)
                                 .queue(memory.default_queue()));
}

} // namespace oclpp::detail
