#include "interop/gl/gl_names.hpp"

#include "base/immortal.hpp"

#include <list>

namespace oclpp::detail {
namespace {

struct DroppedNames {
    std::mutex mutex;
    std::list<OwnedNames::Record> records;
};

bool is_context_of(const CurrentGl& gl, const OwnedNames::Record& record) {
    std::array<char, 64> source{};
    if (OCLPP_GL(gl, IsShader)(record.tag_shader) != GL_FALSE) {
        OCLPP_GL(gl, GetShaderSource)(record.tag_shader, static_cast<GLsizei>(source.size()), nullptr,
                                      source.data());
    }
    return source.data() == record.tag;
}

void delete_names(const CurrentGl& gl, const OwnedNames::Record& record) {
    if (!is_context_of(gl, record)) {
        return;
    }
    OCLPP_GL(gl, DeleteShader)(record.tag_shader);
    for (const auto& [remove, name] : record.names) {
        gl.find<decltype(&glDeleteBuffers)>(remove)(1, &name);
    }
}

} // namespace

OwnedNames::~OwnedNames() {
    if (record_.tag_shader == 0) {
        return;
    }
    reporting([this] {
        if (gl_.is_current()) {
            delete_names(gl_, record_);
        } else {
            auto& dropped = immortal<DroppedNames>();
            const std::scoped_lock lock(dropped.mutex);
            dropped.records.push_back(std::move(record_));
        }
    });
}

GLuint OwnedNames::make(const char* generate, const char* remove) {
    if (record_.tag_shader == 0) {
        static std::atomic<std::uint64_t> count = 0;
        record_.context = gl_.handle();
        record_.tag = cat("// oclpp ", ++count, '\n');
        record_.tag_shader = OCLPP_GL(gl_, CreateShader)(GL_VERTEX_SHADER);
        const char* const source = record_.tag.c_str();
        OCLPP_GL(gl_, ShaderSource)(record_.tag_shader, 1, &source, nullptr);
    }
    GLuint& name = record_.names.emplace_back(remove, 0).second;
    gl_.find<decltype(&glGenBuffers)>(generate)(1, &name);
    return name;
}

void OwnedNames::delete_dropped(const CurrentGl& gl) {
    auto& dropped = immortal<DroppedNames>();
    const std::scoped_lock lock(dropped.mutex);
    std::erase_if(dropped.records, [&](const Record& record) {
        const bool is_here = record.context == gl.handle();
        if (is_here) {
            delete_names(gl, record);
        }
        return is_here;
    });
}

} // namespace oclpp::detail
