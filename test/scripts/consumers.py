"""What the tests of other projects' builds share."""
import os
import re
import shutil

from harness import ROOT, Case, run

ANSWER = "y[200007] = 10\n"
EMBEDDING = """#include "answer.cl.hpp"
#include <oclpp/oclpp.hpp>
#include <cstdio>
int main() {
    const auto pq = oclpp::ProQue::builder().src(oclpp::embedded::answer_cl).dims(1).build();
    const auto out = pq.create_buffer<int>();
    pq.kernel_builder("answer").arg(out).build().enq();
    std::printf("%d\\n", out.read_vec()[0]);
}
"""


class Consumer(Case):
    def setUp(self):
        super().setUp()
        self.app = shutil.copytree(ROOT / "samples/subproject", self.folder / "app")
        shutil.copy(ROOT / "samples/quick_start.cpp", self.app / "main.cpp")
        self.write("app/embedding.cpp", EMBEDDING)
        self.write("app/answer.cl", '#include "detail/value.h"\nkernel void answer(global int* out) { *out = VALUE; }\n')
        self.write("app/detail/value.h", "#define VALUE 41\n")

    def repository(self):
        """Of the working tree as it is, committed or not."""
        repository = self.folder / "oclpp"
        repository.mkdir()
        for name in ["meson.build", "meson_options.txt", "include", "lib", "kernels", "samples", "test"]:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
        for words in [["init", "-b", "main"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--no-gpg-sign", "-m", "oclpp"]]:
            self.succeeds(run("git", *words, cwd=repository))
        return repository

    def install(self, build):
        """Gives the prefix, and the environment that finds what is there."""
        self.succeeds(run("meson", "install", "-C", build, "--no-rebuild", "--destdir", self.folder / "root"))
        prefix = next(self.folder.glob("root/**/include")).parent
        packages = next(prefix.rglob("oclpp.pc")).parent
        for package in packages.glob("*.pc"):
            package.write_text(re.sub(r"(?m)^prefix=.*", f"prefix={prefix}", package.read_text(encoding="utf-8")), encoding="utf-8")
        return prefix, {name: f"{first}:{os.environ.get(name, '')}"
                        for name, first in [("PKG_CONFIG_PATH", packages), ("LD_LIBRARY_PATH", packages.parent), ("PATH", prefix / "bin")]}

    def check_answer(self, program, **env):
        """The quick start makes no raw call, so it must not depend on the loader."""
        self.assertEqual(self.succeeds(run(program, **env)), ANSWER)
        self.assertNotIn("libOpenCL", self.succeeds(run("readelf", "-d", program)))

    def check_embedding(self, build):
        """The program needs none of its kernel's files, and is built again when an included one changes."""
        for value in [41, 42]:
            self.write("app/detail/value.h", f"#define VALUE {value}\n")
            self.succeeds(run("ninja", "-C", build, "embedding"))
            (self.app / "detail/value.h").unlink()
            self.assertEqual(self.succeeds(run(build / "embedding", cwd="/")), f"{value}\n")

    def check_only_the_core_is_built(self, build):
        self.assertEqual([file.name for file in build.rglob("*.a")], ["liboclpp.a"])
        self.assertEqual([file for file in build.rglob("oclpp-offload") if file.is_file()], [])
