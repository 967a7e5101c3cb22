"""The command line, with one more attribute. It runs apart, since options are made on import."""

from screenaudit import groups
from screenaudit.questions import Question, spelled

groups.BY_KEY["hand"] = groups.Attribute(
    key="hand",
    title="Handedness",
    groups=("Right-handed", "Left-handed"),
    question=Question(
        noun="handedness",
        title="Handedness",
        help="The hand that the applicant writes with.",
        headers=(r"handedness|writing hand",),
        read=spelled({"Right-handed": r"r|right", "Left-handed": r"l|left"}),
    ),
)

if __name__ == "__main__":
    from screenaudit.cli import main

    main()
