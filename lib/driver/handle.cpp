#include "driver/entries.hpp"

#include <oclpp/base/handle.hpp>

namespace oclpp::detail {

#define OCLPP_COUNT_REFERENCES(Raw, Name)                                                                    \
    void retain_raw(Raw raw) noexcept {                                                                      \
        clRetain##Name(raw);                                                                                 \
    }                                                                                                        \
    void release_raw(Raw raw) noexcept {                                                                     \
        clRelease##Name(raw);                                                                                \
    }
OCLPP_EACH_HANDLE(OCLPP_COUNT_REFERENCES)
#undef OCLPP_COUNT_REFERENCES

} // namespace oclpp::detail
