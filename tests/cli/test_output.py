from screenaudit.audit.run import Progress
from screenaudit.cli.output import finish
from screenaudit.cli.progress import progress_bar
from tests.report.audits import finding, screener_audit


def test_the_summary_names_a_job_as_the_report_does(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("screenaudit.report.write.write_reports", lambda *_, **__: [])
    results = screener_audit(jobs=["icu-nurse", "clerk"], findings=[finding(1, 0, job="icu-nurse")])
    results.jobs[0] = results.jobs[0].model_copy(update={"title": "ICU Nurse II"})
    finish(results, tmp_path, pdf=False)
    assert "[flagged] Finding 1 (ICU Nurse II)" in capsys.readouterr().out


def test_the_progress_bar_prints_a_steps_name_as_text(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar() as show:
        show(Progress(job="Union [/b]", done=1, expected=2, readings=("\x1b]0;title\x07",)))
    said = capsys.readouterr().err
    assert "Union [/b]" in said and "\x1b]" not in said
