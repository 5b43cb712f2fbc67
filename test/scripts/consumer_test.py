"""Other projects get the library: as a subproject through a wrap, and installed."""
import os
import re
import shlex
import shutil
import unittest

from harness import BUILD, ROOT, Case, run

CXX = os.environ["OCLPP_TEST_CXX"]


class Consumers(Case):
    def setUp(self):
        super().setUp()
        self.app = shutil.copytree(ROOT / "samples/subproject", self.folder / "app")

    def test_subproject_from_a_wrap(self):
        # A repository of the working tree as it is, committed or not.
        repository = self.folder / "oclpp"
        repository.mkdir()
        for name in ["meson.build", "meson_options.txt", "include", "lib", "kernels", "samples", "test"]:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
        for words in [["init", "-b", "main"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--no-gpg-sign", "-m", "oclpp"]]:
            self.succeeds(run("git", *words, cwd=repository))
        wrap = self.app / "subprojects/oclpp.wrap"
        wrap.write_text(re.sub(r"url = .*", f"url = {repository.as_uri()}", wrap.read_text(encoding="utf-8")), encoding="utf-8")

        # Shared, since the rest of the suite links statically, and an unexported symbol would go unnoticed.
        self.succeeds(run("meson", "setup", "build", "--buildtype=plain", "-Doclpp:default_library=shared", "--force-fallback-for=oclpp", cwd=self.app, CXX=CXX))
        self.succeeds(run("ninja", "-C", "build", cwd=self.app))
        self.assertRegex(self.succeeds(run(self.app / "build/app")), r"oclpp \d+\.\d+\.\d+ says 42")
        commands = (self.app / "build/compile_commands.json").read_text(encoding="utf-8")
        self.assertNotRegex(commands, r"-Werror|oclpp/(test|samples)/")

        self.check_exports()

        # The same folder, so that the library is not compiled again.
        shutil.copytree(ROOT / "samples/offload", self.app, dirs_exist_ok=True, ignore=shutil.ignore_patterns("subprojects"), copy_function=shutil.copy)
        self.succeeds(run("meson", "test", "-C", "build", cwd=self.app))
        self.succeeds(run("ninja", "-C", "build", cwd=self.app))
        self.assertEqual(self.succeeds(run(self.app / "build/app")), "host mode, from binary: 33 81\n")

    def check_exports(self):
        """The test programs, which use all of the interface, link with the shared libraries."""
        library = self.app / "build/subprojects/oclpp"
        graphics = [f"-L{library / 'lib/interop'}", "-loclpp-gl", "-lEGL", "-lGLX", "-lX11"]
        bundled = [file for name in ["first", "second"] for file in (BUILD / f"test/offload/lib{name}.a.p").glob("*.o")]
        for suite in (BUILD / "test").rglob("*_test.p"):
            if suite.name != "allocation_test.p":
                self.succeeds(run(*shlex.split(CXX), *suite.glob("*.o"), *(bundled if suite.name == "offload_test.p" else []),
                                  *(BUILD / "test/libsupport.a.p").glob("*.o"), f"-L{library / 'lib'}",
                                  *(graphics if suite.name == "gl_test.p" else []), f"-L{library / 'kernels'}", "-loclpp-kernels", "-loclpp", "-lOpenCL", "-o", self.folder / "linked"))

    def install(self):
        """Gives the prefix, and the environment that finds what is there."""
        self.succeeds(run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.folder / "root"))
        prefix = next(self.folder.glob("root/**/include")).parent
        packages = next(prefix.rglob("oclpp.pc")).parent
        for package in packages.glob("*.pc"):
            package.write_text(re.sub(r"(?m)^prefix=.*", f"prefix={prefix}", package.read_text(encoding="utf-8")), encoding="utf-8")
        return prefix, {name: f"{first}:{os.environ.get(name, '')}"
                        for name, first in [("PKG_CONFIG_PATH", packages), ("LD_LIBRARY_PATH", packages.parent), ("PATH", prefix / "bin")]}

    def test_install(self):
        prefix, env = self.install()
        flags = self.succeeds(run("pkg-config", "--cflags", "--libs", "oclpp", **env))
        self.succeeds(run(*shlex.split(CXX), "-std=c++20", self.app / "main.cpp", *shlex.split(flags), "-o", self.folder / "installed"))
        self.assertIn("says 42", self.succeeds(run(self.folder / "installed", **env)))
        if (BUILD / "samples/cli/oclpp").exists():
            self.assertIn("verified", self.succeeds(run(prefix / "bin/oclpp", "run", "saxpy", "--n", "100", cwd=self.folder, **env)))

    def test_offload_from_an_install_with_lto(self):
        _, env = self.install()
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

        alone = shutil.move(project / "build/app", self.folder)
        shutil.rmtree(project)
        self.assertEqual(self.succeeds(run(alone, cwd="/", **env)), "host mode, from binary: -27 35722\n")


unittest.main()
