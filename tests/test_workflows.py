import subprocess
from pathlib import Path

import pytest
import yaml

import arena

from helpers import GREEDY, REPOSITORY, activated, command, needs, needs_guards, write

WORKFLOW = ".github/workflows/nightly.yml"


@pytest.fixture(params=["this repository", "full", "nightly"])
def workflow(request):
    if request.param == "this repository":
        return REPOSITORY / WORKFLOW
    command("init", ".", "--template", request.param)
    return Path(WORKFLOW)


def steps(workflow):
    return yaml.safe_load(workflow.read_text())["jobs"]["play"]["steps"]


def night(workflow):
    """Runs the shell steps that follow the installation, as a runner does. Returns the one that failed, if any."""
    environment = activated() | {"GITHUB_STEP_SUMMARY": "summary.md"}
    for step in steps(workflow):
        wanted = "run" in step and "if" not in step and step["name"] not in ("Install Arena", "Build the workbench")
        if wanted and subprocess.run(["bash", "-e", "-c", step["run"]], env=environment).returncode:
            return step["name"]
    return None


@needs("actionlint")
def test_actionlint_finds_nothing_in_the_workflow_of_the_tests():
    subprocess.run(["actionlint", REPOSITORY / ".github/workflows/tests.yml"], check=True)


@needs("actionlint")
def test_actionlint_finds_nothing(workflow):
    done = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_bots_run_with_no_secret_in_reach(workflow):
    job = yaml.safe_load(workflow.read_text())["jobs"]["play"]
    [checkout] = [step for step in job["steps"] if "checkout" in step.get("uses", "")]
    assert (job["permissions"], checkout["with"]) == ({"contents": "read"}, {"persist-credentials": False})
    assert "secrets." not in workflow.read_text()


def test_a_job_that_is_run_again_publishes_the_page_of_the_last_play(workflow):
    """A run keeps the artifacts of all its attempts, and deploying fails if two have one name."""
    jobs = yaml.safe_load(workflow.read_text())["jobs"]
    [upload] = [step for step in steps(workflow) if "upload-pages" in step.get("uses", "")]
    [deploy] = jobs["publish"]["steps"]
    assert "github.run_attempt" in upload["with"]["name"]
    assert jobs["play"]["outputs"]["page"] == upload["with"]["name"]
    assert deploy["with"]["artifact_name"] == "${{ needs.play.outputs.page }}"


def test_the_workbench_is_built_into_what_is_published():
    named = {step.get("name", step.get("id")): step for step in steps(REPOSITORY / WORKFLOW)}
    _python, script, folder = named["Build the workbench"]["run"].split()
    assert (REPOSITORY / script).exists()
    assert Path(folder).parent == Path(named["upload"]["with"]["path"])


@needs_guards
def test_two_nights_from_the_cached_store_alone(workflow):
    assert night(workflow) is None
    [cached] = {Path(step["with"]["path"]) for step in steps(workflow) if "cache" in step.get("uses", "")}
    for path in cached.parent.rglob("*.*"):
        if path != cached:
            path.unlink()
    assert night(workflow) is None
    assert "No changes since run 1" in Path("summary.md").read_text()
    assert [path.name for path in Path("site").iterdir()] == ["index.html"]
    assert arena.load(cached.parent).history["run"].max() == 2


@needs_guards
def test_an_unexpected_verdict_fails_the_job_after_the_page_is_ready():
    command("init", ".", "--template", "beginners")
    with Path("practice.yaml").open("a") as config:
        config.write("claims: [{bot: nines, rules: dice}]")
    assert night(Path(WORKFLOW)) == "Check the claims"
    assert Path("site/index.html").exists()


def test_the_nightly_template_suits_a_public_repository_with_an_untidy_folder():
    write({"bots/mine.py": "import util\n" + GREEDY, "bots/util.py": "", "bots/notes.txt": "to do"})
    write({"bots/test_bots.py": "from mine import choose", "bots/old/v1.py": GREEDY})
    command("init", ".", "--template", "nightly")
    assert not any("visibility" in step.get("if", "") for step in steps(Path(WORKFLOW)))
    results = arena.run("nightly.yaml", workers=1)
    assert sorted(results.leaderboard["bot"]) == ["greedy", "mine", "perfect", "random"]
    assert results.changes["about"].tolist() == ["mine scores at least 90"]
    [check] = [step["run"] for step in steps(Path(WORKFLOW)) if step.get("name") == "Check the claims"]
    done = subprocess.run(["bash", "-e", "-c", check], env=activated(), capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1][:9]) == (1, "::error::")
