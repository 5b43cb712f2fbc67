#pragma once

#include "algorithms/term_node.hpp"

#include <oclpp/kernels/algorithms.hpp>

#include <unordered_map>

namespace oclpp::detail {

/// The expressions that a kernel reads, as a list of steps in which each node and each buffer stands once.
struct KernelInput {
    struct Step {
        const TermNode* node;
        /// Where the positions of its operands start in `links`.
        std::size_t first_link;
        /// Its place in `sources` or `functions`, if it has one.
        std::size_t slot;
    };
    struct Source {
        /// It is a node's, or a copy that the call has made.
        const Unchecked<Buffer<std::byte>>* memory;
        ElementType type;
        std::size_t len;
        bool is_each;
    };

    /// `terms` are one or two, and must outlive it.
    explicit KernelInput(std::initializer_list<const Term*> terms);

    /// Of the first of the terms.
    [[nodiscard]] const ElementType& type() const { return steps[roots.front()].node->type; }
    /// Its place in `functions`.
    std::size_t add(const std::shared_ptr<const FunctionText>& function);

    /// Each comes after its operands.
    std::vector<Step> steps;
    std::vector<std::size_t> links;
    /// The step of each of the terms.
    std::array<std::size_t, 2> roots{};
    std::size_t root_count = 0;
    std::vector<Source> sources;
    std::vector<std::shared_ptr<const FunctionText>> functions;
    /// The same for two inputs exactly if they give the same source. Host values and buffers are no part of
    /// it.
    std::string key;
    bool has_checked_index = false;
    bool has_doubles = false;

private:
    std::size_t add(const Term& term);
    std::size_t add_source(const TermNode& node);

    /// The later steps whose nodes have several users.
    std::unordered_map<const TermNode*, std::size_t> shared_;
};

/// A user's function, under the name that `slot` gives it.
std::string source_of(const FunctionText& function, std::size_t slot);
std::string function_name(std::size_t slot);

/// OpenCL C that defines the macros of kernels/cl/input.h for the first of the terms, and SECOND_INPUT(i) for
/// another. The kernel's parameters are the sources, the host values in the order of the steps, and where a
/// fault goes.
std::string source_of(const KernelInput& input);

} // namespace oclpp::detail
