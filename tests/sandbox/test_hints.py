from tests.harness import wulin


def test_a_fighter_that_reads_another_sects_skills_is_told_the_cause(tmp_path):
    code = "function onIdle(me) {\n  if (me.skills.lie_shi.ready) me.cast('lie_shi');\n}\n"
    (tmp_path / "a.js").write_text(code)
    report = wulin("fight", "a.js", cwd=tmp_path, env={"COLUMNS": "200"}).stdout
    assert "TypeError" in report
    assert "add the line `// sect: badao`" in report
