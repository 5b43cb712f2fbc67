#include "measure/task.hpp"

#include "data/from_chars.hpp"
#include "data/scalars.hpp"

#include <cmath>

namespace oclpp::measure {
namespace {

using data::name_of;
using data::size_of;

/// `factor` times all of the lengths, or the greatest size_t if that overflows.
std::size_t product_of(const Shape& shape, std::size_t factor) {
    for (const std::size_t len : shape) {
        factor = len != 0 && factor > SIZE_MAX / len ? SIZE_MAX : factor * len;
    }
    return factor;
}

template <class Items, class Name>
std::string listed(const Items& items, Name name) {
    std::string list;
    for (const auto& item : items) {
        list += text(list.empty() ? "" : ", ", std::invoke(name, item));
    }
    return list.empty() ? "none" : list;
}

template <class T>
std::optional<T> parse(const std::string& word) {
    T value{};
    const auto [end, error] = data::from_chars(word, value);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

} // namespace

Task::Task(const Sample& sample, Queue queue, const Request& request)
    : sample_(sample), queue_(std::move(queue)), request_(request) {
    for (const auto& [name, value] : request.settings) {
        if (std::ranges::count(sample.settings, name, &Setting::name) == 0) {
            refuse("has no setting '", name, "'; it has ", listed(sample.settings, &Setting::name));
        }
    }
    for (const auto& [name, data] : request.inputs) {
        check_input(name, data);
        reserve(data.bytes.size_bytes());
    }
    if (generates()) {
        return;
    }
    if (request.n || request.settings.contains("generate")) {
        refuse("was given data, so it takes no ", request.n ? "size" : "'generate'",
               ", which is for generated data");
    }
    for (const Input& input : sample.inputs) {
        if (!input.optional && !given(std::string(input.name))) {
            refuse("needs the input '", input.name, "' too: ", input.meaning);
        }
    }
}

void Task::check_input(const std::string& name, const Data& data) const {
    const auto input = std::ranges::find(sample_.inputs, name, &Input::name);
    if (input == sample_.inputs.end()) {
        refuse("has no input '", name, "'; it has ", listed(sample_.inputs, &Input::name));
    }
    if (std::ranges::count(input->scalars, data.scalar) == 0) {
        refuse("can't take ", name, " of ", name_of(data.scalar), "; it takes ",
               listed(input->scalars, name_of));
    }
    if (!data.bytes || product_of(data.shape, size_of(data.scalar)) != data.bytes.size_bytes()) {
        refuse("needs a buffer of ", shape_text(data.shape), " of ", name_of(data.scalar), " for ", name,
               ", but got one of ", data.bytes.size_bytes(), " bytes");
    }
}

std::optional<Data> Task::given(const std::string& name) const {
    const auto found = request_.inputs.find(name);
    if (found == request_.inputs.end()) {
        return {};
    }
    Data data = found->second;
    data.bytes.set_default_queue(queue_);
    return data;
}

std::size_t Task::size(std::size_t on_cpu, std::size_t on_gpu, int rank) const {
    if (request_.n) {
        return *request_.n;
    }
    const Device device = queue_.device();
    const std::uint64_t room = std::min(device.max_alloc_bytes(), device.global_mem_bytes() / 10);
    std::size_t n = device.type() == DeviceType::cpu ? on_cpu : on_gpu;
    while (4 * std::pow(n, rank) > static_cast<double>(room)) {
        n /= 2;
    }
    return n;
}

std::string Task::setting(std::string_view name) const {
    const auto found = request_.settings.find(std::string(name));
    return found != request_.settings.end()
               ? found->second
               : std::string(std::ranges::find(sample_.settings, name, &Setting::name)->usual);
}

float Task::number(std::string_view name) const {
    const std::optional<float> value = parse<float>(setting(name));
    if (!value || !std::isfinite(*value)) {
        refuse("needs a finite float for ", name, ", but got '", setting(name), '\'');
    }
    return *value;
}

std::uint32_t Task::count(std::string_view name) const {
    const std::optional<std::uint32_t> value = parse<std::uint32_t>(setting(name));
    if (!value || *value == 0) {
        refuse("needs a whole number from 1 to ", UINT32_MAX, " for ", name, ", but got '", setting(name),
               '\'');
    }
    return *value;
}

std::size_t Task::choice(std::string_view name, const std::vector<std::string_view>& choices) const {
    const auto found = std::ranges::find(choices, setting(name));
    if (found == choices.end()) {
        refuse("needs one of ", listed(choices, std::identity()), " for ", name, ", but got '", setting(name),
               '\'');
    }
    return static_cast<std::size_t>(found - choices.begin());
}

Data Task::allocate(Scalar scalar, const Shape& shape) {
    const std::size_t bytes = product_of(shape, size_of(scalar));
    if (const Device device = queue_.device(); bytes > device.max_alloc_bytes()) {
        throw Error(CL_INVALID_BUFFER_SIZE,
                    text(sample_.name, " needs a buffer of ", shape_text(shape), " of ", name_of(scalar),
                         ", above the limit of ", device.max_alloc_bytes(), " bytes on device '",
                         device.name(), '\''),
                    {});
    }
    reserve(bytes);
    return {scalar, shape, Buffer<std::byte>::with_capacity(queue_, bytes, {})};
}

void Task::reserve(std::size_t bytes) {
    reserved_ += bytes;
    if (const Device device = queue_.device(); reserved_ > device.global_mem_bytes()) {
        throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                    text(sample_.name, " needs ", reserved_, " bytes or more, above the limit of ",
                         device.global_mem_bytes(), " on device '", device.name(), '\''),
                    {});
    }
}

std::size_t len_of(const Data& data) {
    return product_of(data.shape, 1);
}

std::string shape_text(const Shape& shape) {
    std::string all;
    for (const std::size_t len : shape) {
        all += text(all.empty() ? "" : " x ", len);
    }
    return all.empty() ? "1" : all;
}

} // namespace oclpp::measure
