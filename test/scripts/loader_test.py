"""How the library finds OpenCL at run time, and what a program does without it."""
import os
import shutil
import unittest

from command import OCLPP
from harness import BUILD, COMPILER, LINK_FLAGS, Case, run

OPTIONAL_GPU = """#include <oclpp/oclpp.hpp>
#include <iostream>
int main() {
    std::cout << (oclpp::Platform::list().empty() ? "no platform" : "some platform") << '\\n';
    try {
        std::cout << oclpp::Buffer<int>::from_slice(oclpp::ProQue::builder().src("").dims(1).build().queue(), std::vector{7}).read_vec()[0];
    } catch (const oclpp::Error& error) {
        std::cout << error.what();
    }
}
"""
DOUBLE = """#include <oclpp/base/config.hpp>
#include <cstdio>
cl_int clGetPlatformIDs(cl_uint, cl_platform_id*, cl_uint* count) { std::puts("the double"); *count = 0; return CL_SUCCESS; }
"""


class Loader(Case):
    def link(self, *more):
        self.succeeds(run(*COMPILER, self.write("main.cpp", OPTIONAL_GPU), *more, *LINK_FLAGS, "-o", self.folder / "app"))
        return self.folder / "app"

    def without_loader(self):
        """A file that is no library stands before the system's, so a program that is linked with that doesn't start."""
        return {"LD_LIBRARY_PATH": f"{self.write('none/libOpenCL.so.1', '').parent}:{os.environ.get('LD_LIBRARY_PATH', '')}"}

    def test_a_program_starts_without_a_loader(self):
        app = self.link()
        self.assertEqual(self.succeeds(run(app)), "some platform\n7")
        self.assertRegex(self.succeeds(run(app, **self.without_loader())), r"no platform\n.*no OpenCL loader is installed.*ocl-icd-libopencl1")

        loader = self.succeeds(run(*COMPILER, "-print-file-name=libOpenCL.so.1")).strip()
        renamed = shutil.copy(loader, self.folder / "another name.so")
        self.assertEqual(self.succeeds(run(app, OCLPP_OPENCL_LIBRARY=str(renamed), **self.without_loader())), "some platform\n7")
        for name, cause in [(self.folder / "missing.so", "No such file"), ("libm.so.6", "it has no clGetPlatformIDs")]:
            self.assertRegex(self.succeeds(run(app, OCLPP_OPENCL_LIBRARY=str(name))), f"no platform\n.*OCLPP_OPENCL_LIBRARY names '{name}'.*{cause}")

    def test_the_command_starts_without_a_loader(self):
        if not OCLPP.exists():
            self.skipTest("needs the command")
        self.assertIn("saxpy", self.succeeds(run(OCLPP, "list", **self.without_loader())))
        self.fails(run(OCLPP, "run", "saxpy", **self.without_loader()), 1, "no OpenCL loader is installed")

    def test_what_the_process_has_comes_first(self):
        double = self.write("double.cpp", DOUBLE)
        self.assertRegex(self.succeeds(run(self.link(double))), "^the double\nno platform")
        self.succeeds(run(*COMPILER, double, "-shared", "-fPIC", "-o", self.folder / "double.so"))
        self.assertRegex(self.succeeds(run(self.link(), LD_PRELOAD=str(self.folder / "double.so"))), "^the double\nno platform")

    def test_no_library_calls_opencl_past_the_table(self):
        libraries = [file for folder in ["lib", "kernels"] for file in (BUILD / folder).rglob("liboclpp*") if file.suffix in [".a", ".so"]]
        self.assertGreaterEqual(len(libraries), 2)
        for library in libraries:
            self.assertNotRegex(self.succeeds(run("nm", "--undefined-only", library)), r" U cl[A-Z]", library)


unittest.main(verbosity=2)
