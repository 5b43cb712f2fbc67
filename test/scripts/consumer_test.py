"""Other projects get the library: as a subproject, from git or an archive, and installed."""
import os
import re
import shlex
import shutil
import unittest

from harness import BUILD, ROOT, Case, run

CXX = os.environ["OCLPP_TEST_CXX"]
QUICK = ["--buildtype=plain", "--unity=subprojects", "--unity-size=70"]
ANSWER = "y[200007] = 10\n"

CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.15)
project(app CXX)
find_package(oclpp 0.1 REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app oclpp::oclpp oclpp::kernels)
add_custom_target(tool ALL oclpp::offload --help)
"""


class Consumers(Case):
    def setUp(self):
        super().setUp()
        self.app = shutil.copytree(ROOT / "samples/subproject", self.folder / "app")
        shutil.copy(ROOT / "samples/quick_start.cpp", self.app / "main.cpp")

    def repository(self):
        """Of the working tree as it is, committed or not."""
        repository = self.folder / "oclpp"
        repository.mkdir()
        for name in ["meson.build", "meson_options.txt", "include", "lib", "kernels", "samples", "test"]:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
        for words in [["init", "-b", "main"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--no-gpg-sign", "-m", "oclpp"]]:
            self.succeeds(run("git", *words, cwd=repository))
        return repository

    def test_shared_subproject_from_git(self):
        wrap = self.app / "subprojects/oclpp.wrap"
        wrap.write_text(re.sub(r"url = .*", f"url = {self.repository().as_uri()}", wrap.read_text(encoding="utf-8")), encoding="utf-8")
        self.succeeds(run("meson", "setup", "build", *QUICK, "-Doclpp:default_library=shared", "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        self.succeeds(run("ninja", "-C", "build", cwd=self.app))
        self.assertEqual(self.succeeds(run(self.app / "build/app")), ANSWER)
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

        graphics = [f"-L{built / 'lib/interop'}", "-loclpp-gl", "-lEGL", "-lGLX", "-lX11"]
        bundled = [file for name in ["first", "second"] for file in (BUILD / f"test/offload/lib{name}.a.p").glob("*.o")]
        for suite in (BUILD / "test").rglob("*_test.p"):
            if suite.name not in ["allocation_test.p", "data_test.p"]:
                self.succeeds(run(*shlex.split(CXX), *suite.glob("*.o"), *(bundled if suite.name == "offload_test.p" else []),
                                  *(BUILD / "test/libsupport.a.p").glob("*.o"), f"-L{built / 'lib'}",
                                  *(graphics if suite.name == "gl_test.p" else []), f"-L{built / 'kernels'}", "-loclpp-kernels", "-loclpp", "-lOpenCL", "-o", self.folder / "linked"))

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
        self.succeeds(run("meson", "setup", "build", *QUICK, "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        self.succeeds(run("ninja", "-C", "build", "app", cwd=self.app))
        self.assertRegex(self.succeeds(run(self.app / "build/app")), r"oclpp \d+\.\d+\.\d+ says 42")
        shutil.copy(ROOT / "samples/quick_start.cpp", self.app / "main.cpp")
        self.succeeds(run("ninja", "-C", "build", "app", cwd=self.app))
        self.assertEqual(self.succeeds(run(self.app / "build/app")), ANSWER)

    def install(self, build):
        """Gives the prefix, and the environment that finds what is there."""
        self.succeeds(run("meson", "install", "-C", build, "--no-rebuild", "--destdir", self.folder / "root"))
        prefix = next(self.folder.glob("root/**/include")).parent
        packages = next(prefix.rglob("oclpp.pc")).parent
        for package in packages.glob("*.pc"):
            package.write_text(re.sub(r"(?m)^prefix=.*", f"prefix={prefix}", package.read_text(encoding="utf-8")), encoding="utf-8")
        return prefix, {name: f"{first}:{os.environ.get(name, '')}"
                        for name, first in [("PKG_CONFIG_PATH", packages), ("LD_LIBRARY_PATH", packages.parent), ("PATH", prefix / "bin")]}

    def check_install(self, build):
        prefix, env = self.install(build)
        flags = self.succeeds(run("pkg-config", "--cflags", "--libs", "oclpp", **env))
        self.succeeds(run(*shlex.split(CXX), "-std=c++20", self.app / "main.cpp", *shlex.split(flags), "-o", self.folder / "installed"))
        self.assertEqual(self.succeeds(run(self.folder / "installed", **env)), ANSWER)
        with self.subTest("CMake"):
            if not shutil.which("cmake"):
                self.skipTest("needs CMake")
            self.write("app/CMakeLists.txt", CMAKE_PROJECT)
            self.succeeds(run("cmake", "-G", "Ninja", "-S", self.app, "-B", self.folder / "cmake", f"-DCMAKE_PREFIX_PATH={prefix}", CXX=CXX))
            self.succeeds(run("ninja", "-C", self.folder / "cmake"))
            self.assertEqual(self.succeeds(run(self.folder / "cmake/app")), ANSWER)
            self.write("app/CMakeLists.txt", CMAKE_PROJECT + "find_package(oclpp REQUIRED COMPONENTS kernels d3d11)\n")
            self.fails(run("cmake", self.folder / "cmake"), 1, "oclpp::d3d11")
        return prefix, env

    def test_install(self):
        prefix, env = self.check_install(BUILD)
        if (BUILD / "samples/cli/oclpp").exists():
            self.assertIn("verified", self.succeeds(run(prefix / "bin/oclpp", "run", "saxpy", "--n", "100", cwd=self.folder, **env)))
            self.assertNotIn(os.fsencode(ROOT / "kernels"), (prefix / "bin/oclpp").read_bytes())

    def test_a_missing_dependency_is_named(self):
        hidden = {"PKG_CONFIG_LIBDIR": str(self.folder), "PKG_CONFIG_PATH": "", "CMAKE": "false", "CXX": CXX}
        for option, package in [("-Dcli=enabled", "libfmt-dev"), ("-Dgl=enabled", "libgl-dev"), ("-Dcpp_args=-nostdinc", "opencl-c-headers")]:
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
