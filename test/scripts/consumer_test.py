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

        library = self.app / "build/subprojects/oclpp"
        graphics = [f"-L{library / 'lib/interop'}", "-loclpp-gl", "-lEGL", "-lGLX", "-lX11"]
        for suite in (BUILD / "test").rglob("*_test.p"):
            if suite.name != "allocation_test.p":
                self.succeeds(run(*shlex.split(CXX), *suite.glob("*.o"), *(BUILD / "test/libsupport.a.p").glob("*.o"), f"-L{library / 'lib'}",
                                  *(graphics if suite.name == "gl_test.p" else []), f"-L{library / 'kernels'}", "-loclpp-kernels", "-loclpp", "-lOpenCL", "-o", self.folder / "linked"))

    def test_install(self):
        self.succeeds(run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.folder / "root"))
        package = next(self.folder.rglob("oclpp.pc"))
        prefix = next(self.folder.glob("root/**/include")).parent
        flags = self.succeeds(run("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", "oclpp", PKG_CONFIG_PATH=str(package.parent)))
        self.succeeds(run(*shlex.split(CXX), "-std=c++20", self.app / "main.cpp", *shlex.split(flags), "-o", self.folder / "installed"))
        libraries = {"LD_LIBRARY_PATH": f"{package.parents[1]}:{os.environ.get('LD_LIBRARY_PATH', '')}"}
        self.assertIn("says 42", self.succeeds(run(self.folder / "installed", **libraries)))
        if (BUILD / "samples/cli/oclpp").exists():
            self.assertIn("verified", self.succeeds(run(prefix / "bin/oclpp", "run", "saxpy", "--n", "100", cwd=self.folder, **libraries)))


unittest.main()
