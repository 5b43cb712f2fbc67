"""Meson and pkg-config projects get the library: as a subproject, from git or an archive, and installed."""
import json
import os
import re
import shlex
import shutil
import unittest

from command import OCLPP
from consumers import Consumer
from harness import BUILD, CXX, ROOT, run

QUICK = "--buildtype=plain"
EMBEDDING = "executable('embedding', 'embedding.cpp', subproject('oclpp').get_variable('embed').process('answer.cl'), dependencies: dependency('oclpp'))\n"
STRICT_PARENT = """project('parent', 'cpp', default_options: ['cpp_std=c++20', 'cpp_rtti=false', 'cpp_eh=none', 'warning_level=3', 'werror=true'])
subproject('opencl')
executable('app', 'main.cpp', dependencies: dependency('oclpp'))
"""
OPENCL_OF_PARENT = """project('opencl', 'cpp')
headers = declare_dependency(include_directories: include_directories('.', is_system: true))
meson.override_dependency('OpenCL-Headers', headers)
meson.override_dependency('OpenCL', declare_dependency(link_with: static_library('OpenCL', 'loader.cpp')))
"""


class Consumers(Consumer):
    def test_shared_subproject_from_git(self):
        wrap = self.app / "subprojects/oclpp.wrap"
        wrap.write_text(re.sub(r"url = .*", f"url = {self.repository().as_uri()}", wrap.read_text(encoding="utf-8")), encoding="utf-8")
        self.succeeds(run("meson", "setup", "build", QUICK, "-Doclpp:default_library=shared", "-Doclpp:install_development=enabled",
                          "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        self.succeeds(run("ninja", "-C", "build", cwd=self.app))
        self.check_answer(self.app / "build/app")
        commands = (self.app / "build/compile_commands.json").read_text(encoding="utf-8")
        self.assertNotRegex(commands, r"-Werror|oclpp/(test|samples)/")

        self.check_exports(self.app / "build/subprojects/oclpp")
        self.check_install(self.app / "build")

        # The same folder, so that the library is not compiled again.
        shutil.copytree(ROOT / "samples/offload", self.app, dirs_exist_ok=True, ignore=shutil.ignore_patterns("subprojects"), copy_function=shutil.copy)
        self.succeeds(run("meson", "test", "-C", "build", cwd=self.app))
        self.succeeds(run("ninja", "-C", "build", cwd=self.app))
        self.assertEqual(self.succeeds(run(self.app / "build/app")), "host mode, from binary: 33 81\n")

    def check_exports(self, built):
        """The shared libraries export the interface, all of which the test programs use, and nothing else."""
        libraries = list(built.rglob("liboclpp*.so"))
        self.assertGreaterEqual(len(libraries), 2)
        for library in libraries:
            self.assertRegex(self.succeeds(run("readelf", "-d", library)), rf"SONAME.*\[{library.name}\.\d+\.\d+\]")
            for symbol in self.succeeds(run("nm", "--dynamic", "--defined-only", "--demangle", library)).splitlines():
                self.assertRegex(symbol, r"^\w+ \w (.* )?oclpp::")
                self.assertNotRegex(symbol, r"detail::(expand_source|dispatch|QueueState::|require_)")

        modules = f"-L{built / 'lib/interop'}"
        graphics = {"gl_test.p": [*(BUILD / "test/interop/libgl_support.a.p").glob("*.o"), modules, "-loclpp-gl", "-lEGL", "-lGLX", "-lX11"],
                    "vulkan_test.p": [modules, "-loclpp-vulkan", "-lvulkan"]}
        bundled = [file for name in ["first", "second"] for file in (BUILD / f"test/offload/lib{name}.a.p").glob("*.o")]
        for suite in (BUILD / "test").rglob("*_test.p"):
            if suite.name not in ["allocation_test.p", "data_test.p", "quirks_test.p", "schedule_test.p"]:
                self.succeeds(run(*shlex.split(CXX), *suite.glob("*.o"), *(bundled if suite.name == "offload_test.p" else []),
                                  *(BUILD / "test/libsupport.a.p").glob("*.o"), f"-L{built / 'lib'}",
                                  *graphics.get(suite.name, []), f"-L{built / 'kernels'}", "-loclpp-kernels", "-loclpp", "-lOpenCL", "-o", self.folder / "linked"))

    def test_static_subproject_from_the_archive(self):
        repository = self.repository()
        self.succeeds(run("meson", "setup", "build", "--auto-features=disabled", cwd=repository, CXX=CXX))
        self.succeeds(run("meson", "dist", "-C", "build", "--no-tests", "--formats", "gztar", cwd=repository))
        archive = next(repository.glob("build/meson-dist/*.tar.gz"))
        (self.app / "subprojects/packagefiles").mkdir()
        shutil.copy(archive, self.app / "subprojects/packagefiles")
        shutil.rmtree(repository)
        self.write("app/subprojects/oclpp.wrap", f"[wrap-file]\ndirectory = {archive.name.removesuffix('.tar.gz')}\nsource_filename = {archive.name}\n"
                                                 "[provide]\ndependency_names = oclpp\n")
        shutil.copy(ROOT / "samples/subproject/main.cpp", self.app)
        self.succeeds(run("meson", "setup", "build", "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        build = self.app / "build"
        self.succeeds(run("ninja", "-C", build))
        self.assertRegex(self.succeeds(run(build / "app")), r"oclpp \d+\.\d+\.\d+ says 42")
        self.check_only_the_core_is_built(build)
        self.assertEqual(json.loads(self.succeeds(run("meson", "introspect", "--installed", build))), {})

        shutil.copy(ROOT / "samples/quick_start.cpp", self.app / "main.cpp")
        self.write("app/meson.build", (self.app / "meson.build").read_text(encoding="utf-8") + EMBEDDING)
        self.succeeds(run("ninja", "-C", build, "app"))
        self.check_answer(build / "app")
        self.check_embedding(build)

    def test_a_shared_subproject_installs_only_its_library(self):
        (self.app / "subprojects/oclpp").symlink_to(ROOT)
        self.succeeds(run("meson", "setup", "build", "-Doclpp:default_library=shared", "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        installed = json.loads(self.succeeds(run("meson", "introspect", "--installed", self.app / "build")))
        self.assertEqual({os.path.basename(path).split(".")[0] for path in installed.values()}, {"liboclpp"})

    def test_a_strict_parent_with_its_own_opencl(self):
        (self.app / "subprojects/oclpp").symlink_to(ROOT)
        self.write("app/meson.build", STRICT_PARENT)
        self.write("app/main.cpp", "#include <oclpp/oclpp.hpp>\nint main() { return OF_PARENT + static_cast<int>(oclpp::Platform::list().size()); }\n")
        self.write("app/subprojects/opencl/meson.build", OPENCL_OF_PARENT)
        self.write("app/subprojects/opencl/CL/cl.h", "#include_next <CL/cl.h>\n#define OF_PARENT 0\n")
        self.write("app/subprojects/opencl/loader.cpp", '#include <cstdio>\nextern "C" int clGetPlatformIDs(unsigned, void*, unsigned* count) '
                                                        '{ std::puts("the parent\'s"); *count = 0; return 0; }\n')
        self.succeeds(run("meson", "setup", "build", QUICK, "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        self.assertNotIn("warning", self.succeeds(run("ninja", "-C", "build", cwd=self.app)))
        self.assertEqual(self.succeeds(run(self.app / "build/app")), "the parent's\n")

    def check_install(self, build):
        prefix, env = self.install(build)
        flags = self.succeeds(run("pkg-config", "--cflags", "--libs", "oclpp", **env))
        command = [*shlex.split(CXX), "-std=c++20", self.app / "main.cpp", *shlex.split(flags), "-o", self.folder / "installed"]
        self.succeeds(run(*command))
        self.check_answer(self.folder / "installed", **env)
        self.write("app/main.cpp", "#include <oclpp/oclpp.hpp>\nint main() { return clRetainDevice(oclpp::Device::select().handle()); }\n")
        self.succeeds(run(*command))
        self.succeeds(run(self.folder / "installed", **env))
        return prefix, env

    def test_install(self):
        prefix, env = self.check_install(BUILD)
        if OCLPP.exists():
            self.assertIn("verified", self.succeeds(run(prefix / "bin/oclpp", "run", "saxpy", "--n", "100", cwd=self.folder, **env)))
            # It needs nothing from that folder. Only the places of errors name files there, which are C++ sources.
            paths = re.findall(re.escape(os.fsencode(ROOT / "kernels")) + rb"[^\0]*", (prefix / "bin/oclpp").read_bytes())
            self.assertEqual([path for path in paths if not path.endswith((b".cpp", b".hpp"))], [])

    def test_a_missing_dependency_is_named(self):
        hidden = {"PKG_CONFIG_LIBDIR": str(self.folder), "PKG_CONFIG_PATH": "", "CMAKE": "false", "CXX": CXX}
        # Newer versions of Meson refuse a compiler that lacks this header.
        no_headers = f"-Dcpp_args=-nostdinc -I{self.write('bare/stddef.h', '').parent}"
        for option, package in [("-Dcli=enabled", "libfmt-dev"), ("-Dgl=enabled", "libgl-dev"), (no_headers, "opencl-c-headers")]:
            result = run("meson", "setup", self.folder / package, ROOT, "--auto-features=disabled", option, **hidden)
            self.assertRegex(result.stdout, f"ERROR.*{package}")

    def test_offload_from_an_install_with_lto(self):
        _, env = self.install(BUILD)
        project = shutil.copytree(ROOT / "samples/offload", self.folder / "with space", ignore=shutil.ignore_patterns("subprojects"))
        self.assertLessEqual(len((project / "meson.build").read_text(encoding="utf-8").splitlines()), 20)
        self.succeeds(run("meson", "setup", "build", "-Db_lto=true", "-Doptimization=1", cwd=project, CXX=CXX, **env))

        def build(file=None, old="", new=""):
            if file:
                text = (project / file).read_text(encoding="utf-8")
                self.assertIn(old, text)
                (project / file).write_text(text.replace(old, new), encoding="utf-8")
            return run("ninja", "-C", "build", "app", cwd=project, **env)

        def output():
            return self.succeeds(run(project / "build/app", **env)).split(": ")[1]

        self.succeeds(build())
        self.assertEqual(output(), "33 81\n")
        self.assertIn("no work to do", self.succeeds(build()))

        self.assertNotRegex(self.succeeds(build("square.h", "(x) * (x)", "(x) * (x) + 1")), r"(main|statistics)\.cpp\.o")
        self.assertEqual(output(), "33 82\n")
        self.assertRegex(build("axpy.cl", "y[i] +=", "z[i] +=").stdout, r"(?s)FAILED.*axpy<float, 16>: .*axpy\.cl:7:")
        self.succeeds(build("axpy.cl", "z[i] +=", "y[i] -="))
        self.succeeds(build("statistics.cpp", "axpy(queue, guesses, truth", "axpy(queue, guesses.as<float4>(), truth.as<float4>(), float4{}); axpy(queue, guesses, truth"))
        self.assertIn("axpy<float4, 16>\n", (project / "build/app.manifest").read_text(encoding="utf-8"))
        self.assertIn("no work to do", self.succeeds(build()))

        alone = shutil.move(project / "build/app", self.folder / "alone")
        shutil.rmtree(project)
        self.assertEqual(self.succeeds(run(alone, cwd="/", **env)), "host mode, from binary: -27 35722\n")


unittest.main(verbosity=2)
