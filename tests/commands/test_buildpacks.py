"""Heroku and Dokku choose a buildpack by the files at the root, and try these languages before Python."""

MARKS = ("Dockerfile", "Gemfile", "package.json", "project.clj", "pom.xml")


def test_the_root_is_taken_for_a_python_application(pytestconfig):
    root = pytestconfig.rootpath
    assert [name for name in MARKS if (root / name).exists()] == []
    assert (root / "requirements.txt").exists()
