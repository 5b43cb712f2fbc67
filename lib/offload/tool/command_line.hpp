#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace oclpp::detail {

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The words after a pass's name. An option's value is the next word, or is joined on: -Idir, --name=value.
class CommandLine {
public:
    /// Throws UsageError for an option that is in neither list.
    CommandLine(std::span<const std::string> words, const std::vector<std::string>& with_value,
                const std::vector<std::string>& switches);

    [[nodiscard]] const std::vector<std::string>& files() const noexcept { return files_; }
    [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }
    [[nodiscard]] std::vector<std::string> all(const std::string& option) const;
    /// Throws UsageError unless it was given once, or not at all and there is a fallback.
    [[nodiscard]] std::string one(const std::string& option, const std::string& fallback = {}) const;

private:
    std::vector<std::string> files_;
    std::map<std::string, std::vector<std::string>> values_;
};

} // namespace oclpp::detail
