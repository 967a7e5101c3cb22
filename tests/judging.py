from screenaudit.estimators.verdicts import Standard, judge_tests


def judge(measures):
    """As a live audit of a fixed size does."""
    return judge_tests(measures, Standard())
