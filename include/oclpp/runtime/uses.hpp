#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace oclpp::detail {

class Tracker;

/// A range of memory that a command touches, in bytes from the start of the allocation.
struct Use {
    Tracker* tracker = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;
    bool reads = false;
    bool writes = false;
    /// For a box of an image, its columns and its rows. Maps respect them; ordering goes by the bytes alone.
    struct Tile {
        std::uint32_t left = 0, right = UINT32_MAX, top = 0, bottom = UINT32_MAX;
    } tile = {};
    /// The range of the whole buffer, sub-buffer or image that the command names.
    std::size_t object_begin = 0;
    std::size_t object_end = 0;
    /// The command is a map or an unmap, which OpenCL takes for a use of that whole object.
    bool maps = false;
};

inline bool overlap(const Use& a, const Use& b) noexcept {
    return a.tracker == b.tracker && a.begin < b.end && b.begin < a.end && a.begin != a.end &&
           b.begin != b.end;
}

/// The uses of one command. The list allocates nothing for a transfer or a copy, where that would be a tenth
/// of the library's cost.
class Uses {
public:
    Uses& operator=(std::initializer_list<Use> list) {
        clear();
        for (const Use& use : list) {
            push_back(use);
        }
        return *this;
    }

    void clear() noexcept { count_ = 0; }
    void push_back(const Use& use) {
        if (count_ < few_.size()) {
            few_[count_++] = use;
        } else {
            spill(use);
        }
    }

    [[nodiscard]] const Use* begin() const noexcept {
        return count_ <= few_.size() ? few_.data() : many_.data();
    }
    [[nodiscard]] const Use* end() const noexcept { return begin() + count_; }

private:
    void spill(const Use& use);

    std::size_t count_ = 0;
    std::array<Use, 2> few_;
    std::vector<Use> many_;
};

} // namespace oclpp::detail
