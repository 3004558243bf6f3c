"""Grades one Classroom 50 submission: builds the course, runs it, and writes result.json."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
PREFIX = Path(os.environ.get("GPU_COURSE_PREFIX", "/opt/gpu-course"))


def as_root(*command: str | Path, cwd: Path) -> int:
    """Runs a command as root, which alone can run students' code as another user."""
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    settings = ["env", f"PATH={os.environ['PATH']}", f"GPU_COURSE_PREFIX={PREFIX}"]
    return subprocess.run([*sudo, *settings, *command], cwd=cwd, check=False).returncode


def main() -> int:
    """Gives 0 when every exercise was judged. Anything else makes the mark blank, not zero."""
    checkout = Path.cwd()
    result_path = checkout / "result.json"
    # The student may have committed one, or a link by that name.
    result_path.unlink(missing_ok=True)
    if as_root("bash", BUNDLE / "setup.sh", cwd=BUNDLE) != 0:
        return 2
    with tempfile.TemporaryDirectory() as private:
        scores_path = Path(private) / "scores.json"
        course = PREFIX / "course"
        grade = [f"{course}/target/debug/gpu-course", "autograde", "classroom50"]
        if as_root(*grade, checkout, BUNDLE / "assignment.toml", scores_path, cwd=course) != 0:
            return 2
        scores = json.loads(scores_path.read_text(encoding="utf-8"))

    env = os.environ
    result = {
        "schema": "classroom50/result/v1",
        "classroom": env["CLASSROOM"],
        "assignment": env["ASSIGNMENT"],
        "assignment_type": env.get("ASSIGNMENT_TYPE") or "individual",
        "owner": env.get("OWNER") or env["USERNAME"],
        "submission": env["SUBMISSION_TAG"],
        "commit": env["COMMIT_URL"],
        "release": env["RELEASE_URL"],
        "review": env.get("REVIEW_URL") or env["COMMIT_URL"],
        # The runner replaces this with the time of the commit.
        "datetime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **scores,
    }
    result_path.write_text(json.dumps(result, indent=2), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
