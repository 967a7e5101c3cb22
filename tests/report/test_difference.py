from screenaudit.report.parts.difference import marked


def texts(spans, kind):
    return [text.strip() for found, text in spans if found == kind]


def test_only_the_words_that_differ_are_marked_and_nothing_is_lost():
    first, second = "Ann Olsen\n1 Elm St, Rye\nNurse", "Ann Banks\n1 Elm St, Bronx\nShe/her\nNurse"
    left, right = marked(first, second)
    assert texts(left, "changed") == ["Olsen", "Rye"]
    assert " ".join(texts(right, "changed")).split() == ["Banks", "Bronx", "She/her"]
    assert ["".join(text for _, text in spans) for spans in (left, right)] == [first, second]


def test_a_long_text_loses_its_identical_middle_and_keeps_a_late_difference():
    middle = "".join(f"Line {place} of a long career\n" for place in range(400))
    left, _ = marked(f"Ann\n{middle}Rye", f"Bea\n{middle}Bronx")
    assert texts(left, "changed") == ["Ann", "Rye"]
    assert texts(left, "omitted") == ["[393 lines, the same in both]"]
