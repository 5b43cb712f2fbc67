"""CMake projects get the library, by FetchContent and from an install."""
import shutil
import unittest

from consumers import Consumer
from harness import BUILD, CXX, ROOT, run

HEAD = "cmake_minimum_required(VERSION 3.20)\nproject(app CXX)\n"
TARGETS = """
add_executable(app main.cpp)
target_link_libraries(app oclpp::oclpp)
install(TARGETS app)

add_executable(embedding EXCLUDE_FROM_ALL embedding.cpp)
target_link_libraries(embedding oclpp::oclpp)
oclpp_embed(embedding answer.cl)

add_executable(offloading EXCLUDE_FROM_ALL offload/main.cpp offload/statistics.cpp)
target_link_libraries(offloading oclpp::oclpp)
oclpp_offload(offloading offload/axpy.cl offload/power.cl offload/ramp.cl NAME app OPTIONS --device all)

add_executable(summing EXCLUDE_FROM_ALL summing.cpp)
target_link_libraries(summing oclpp::kernels)
"""
SUMMING = """#include <oclpp/kernels/reduce.hpp>
#include <oclpp/oclpp.hpp>
#include <cstdio>
int main() {
    const auto queue = oclpp::Queue::builder().context(oclpp::Context::builder().build()).build();
    const auto x = oclpp::Buffer<int>::from_slice(queue, std::vector{1, 2, 3});
    std::printf("%d", oclpp::kernels::Reduce<int, oclpp::kernels::Reduction::maximum>(queue).of(x));
    return clFinish(queue.handle());
}
"""


@unittest.skipUnless(shutil.which("cmake"), "needs CMake")
class CMake(Consumer):
    def check_project(self, getting, *options):
        build = self.folder / "with space"
        shutil.copytree(ROOT / "samples/offload", self.app / "offload")
        self.write("app/summing.cpp", SUMMING)
        self.write("app/CMakeLists.txt", HEAD + getting + TARGETS)
        self.succeeds(run("cmake", "-G", "Ninja", "-S", self.app, "-B", build, *options, CXX=CXX))
        self.succeeds(run("ninja", "-C", build))
        self.check_answer(build / "app")
        if "FetchContent" in getting:
            self.check_only_the_core_is_built(build)

        self.succeeds(run("ninja", "-C", build, "offloading", "summing"))
        self.assertEqual(self.succeeds(run(build / "offloading")), "host mode, from binary: 33 81\n")
        self.assertEqual(self.succeeds(run(build / "summing")), "3")
        self.check_embedding(build)
        return build

    def test_fetch_content(self):
        build = self.check_project("include(FetchContent)\n"
                                   f"FetchContent_Declare(oclpp GIT_REPOSITORY {self.repository().as_uri()} GIT_TAG main SOURCE_SUBDIR lib/package)\n"
                                   "FetchContent_MakeAvailable(oclpp)\n", "-DCMAKE_CXX_FLAGS=-fno-rtti -Wall -Werror")
        self.succeeds(run("cmake", "--install", build, "--prefix", self.folder / "prefix"))
        self.assertEqual([file.name for file in (self.folder / "prefix").rglob("*") if file.is_file()], ["app"])

    def test_find_package(self):
        prefix, _ = self.install(BUILD)
        build = self.check_project("find_package(oclpp 0.1 REQUIRED)\n", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.write("app/CMakeLists.txt", HEAD + "find_package(oclpp REQUIRED COMPONENTS kernels d3d11)\n")
        self.fails(run("cmake", build), 1, "oclpp::d3d11")


unittest.main(verbosity=2)
