#!/usr/bin/python3
"""Lints the example workflow, and runs it and action.yml as a runner would. Usage: BUILD_FOLDER"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop()).resolve()
ACTION = yaml.safe_load((SOURCE / "action.yml").read_text())
WORKFLOW = SOURCE / "docs/example/checks.yml"
TARBALL = next(BUILD.glob("packages/dtq-[0-9]*.tar.gz"))


class ActionTest(unittest.TestCase):
    def setUp(self):
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" a project")))
        self.home = self.project / "tools/dtq"
        self.home.mkdir(parents=True)
        shutil.copy(SOURCE / "action.yml", self.home)
        shutil.copy(TARBALL, self.home)
        shutil.copy(SOURCE / "docs/example/report.c", self.project)
        job = yaml.safe_load(WORKFLOW.read_text())["jobs"]["behaviour"]
        _, self.build, self.check, _ = job["steps"]

    def shell(self, script, variables=None):
        paths = self.project / "paths"
        paths.touch()
        runner = {
            "PATH": ":".join([*paths.read_text().splitlines(), os.defpath]),
            "GITHUB_PATH": str(paths),
            "GITHUB_ACTION_PATH": str(self.home),
            "GITHUB_STEP_SUMMARY": str(self.project / "summary.md"),
            "RUNNER_TEMP": str(self.project),
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        environment = runner | (variables or {})
        return subprocess.run(
            command, cwd=self.project, env=environment, capture_output=True, text=True
        )

    def use(self, **given):
        inputs = {name: facts["default"] for name, facts in ACTION["inputs"].items()} | given

        def input_in(expression):
            return inputs[re.search(r"inputs\.(\w+)", expression)[1]]

        for step in ACTION["runs"]["steps"]:
            if "if" not in step or input_in(step["if"]):
                outcome = self.shell(step["run"], {k: input_in(v) for k, v in step["env"].items()})
                if outcome.returncode != 0:
                    break
        return outcome

    def test_the_workflow_and_the_action_pass_their_linters(self):
        for step in ACTION["runs"]["steps"]:
            linter = ["shellcheck", "-s", "bash", "-"]
            subprocess.run(linter, input=step["run"], text=True, check=True)
        actionlint = shutil.which("actionlint", path=f"{BUILD}/actionlint/bin:{os.environ['PATH']}")
        if not actionlint:
            self.skipTest("there is no actionlint")
        workflows = self.project / ".github/workflows"
        workflows.mkdir(parents=True)
        (self.project / ".git").mkdir()
        shutil.copy(WORKFLOW, workflows)
        subprocess.run([actionlint], cwd=self.project, check=True)
        (workflows / "wrong.yml").write_text(WORKFLOW.read_text().replace("command:", "comand:"))
        self.assertIn('"comand" is not defined', self.shell(actionlint).stdout)

    def test_a_good_program_passes(self):
        self.assertEqual(self.shell(self.build["run"]).returncode, 0)
        outcome = self.use(**self.check["with"])
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.assertIn("passed", (self.project / "summary.md").read_text())
        self.assertFalse((self.project / "failed.dtq").exists())

    def test_a_regression_fails_with_a_summary_and_a_recording(self):
        self.shell(self.build["run"] + " -DUNBUFFERED=1")
        outcome = self.use(**self.check["with"])
        self.assertEqual(outcome.returncode, 3, outcome.stderr)
        self.assertIn("::error", outcome.stdout + outcome.stderr)
        self.assertIn("out.txt", (self.project / "summary.md").read_text())
        self.assertIn("syscall", self.shell("dtq info failed.dtq").stdout)

    def test_inputs_stay_text(self):
        trace = self.project / "a $(touch made) log"
        shutil.copy(SOURCE / "tests/traces/shell.strace", trace)
        outcome = self.use(scripts="syscall_budget", trace=str(trace), arguments="max_calls=1")
        self.assertEqual(outcome.returncode, 3, outcome.stderr)
        self.assertFalse((self.project / "made").exists())
        self.assertEqual(self.use(scripts="no_network").returncode, 2)

    def test_a_fetched_tarball_must_have_its_checksum(self):
        url, checksum = TARBALL.as_uri(), hashlib.sha256(TARBALL.read_bytes()).hexdigest()
        self.assertIn("needs the input sha256", self.use(tarball=url).stderr)
        self.assertIn("FAILED", self.use(tarball=url, sha256="0" * 64).stdout)
        self.assertNotEqual(self.shell("dtq --version").returncode, 0)
        self.assertEqual(self.use(tarball=url, sha256=checksum).returncode, 0)
        self.assertEqual(self.shell("dtq --version").returncode, 0)


if __name__ == "__main__":
    unittest.main(verbosity=2)
