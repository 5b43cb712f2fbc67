"""What the tests of the oclpp command share."""
import json

from harness import BUILD, Case, run

OCLPP = BUILD / "samples/cli/oclpp"


class CommandCase(Case):
    def oclpp(self, words, **more):
        """Runs the command in the test's folder. `words` is split at spaces."""
        return run(OCLPP, *words.split(), cwd=self.folder, **more)

    def numbers(self, words, **more):
        return [float(word) for word in self.succeeds(self.oclpp(words, **more)).split()]

    def report(self, words):
        return json.loads(self.succeeds(self.oclpp(words + " --json")))

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())
