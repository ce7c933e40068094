"""The term's final mark, from weights and the instructor's own columns."""

import csv

import openpyxl
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("each_notebook_runs_once")]

WEIGHTS = "column,weight,out of,file\nspread,40%\nExam,60%,80,exam*\n"
EXAM = "序号,学号,姓名,exam\n1,101,Ana,80\n2,0102,Bo,４０\n3,201,Al,20\n4,202,Di,60\n5,203,Ed,\n"


@pytest.fixture
def term(course):
    work = {"101": course.coded(), "102": course.half_coded(), "202": course.solved()}
    first = course.roster("ID,Name\n101,Ana\n102,Bo\n", name="A")
    second = course.roster("ID,Name\n201,Al\n202,Di\n203,Ed\n", name="B")
    course.grade(
        course.batch("week", {f"{id}.ipynb": w for id, w in work.items()}), *first, *second
    )

    def run(weights=WEIGHTS, exam=EXAM, status=0):
        (course.root / "weights.csv").write_text(weights, "utf-8-sig")
        if exam:
            (course.root / "exam.csv").write_text(exam, "utf-8")
        printed = course.run("term", status=status)
        path = course.root / "term.csv"
        return printed if status else list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    return run


def test_final_marks_go_by_section_and_are_blank_until_all_is_final(term):
    rows = term()
    full = float(rows[0]["max_total"])
    assert [(r["section"], r["student"], r["Exam (80)"], r["final"]) for r in rows] == [
        ("A", "Ana", "80", f"{round(40 * 6 / full + 60, 2):g}"),
        ("A", "Bo", "40", f"{round(40 * 4 / full + 30, 2):g}"),
        ("B", "Al", "20", "15"),
        ("B", "Di", "60", ""),
        ("B", "Ed", "", ""),
    ]
    assert "needs marking" in rows[3]["notes"] and "Exam (80): no mark" in rows[4]["notes"]


def test_what_is_excused_or_has_no_weight_is_left_out(term, course):
    course.adjust("201,spread,excused")
    assert [row["final"] for row in term(exam=EXAM.replace("Ed,", "Ed,Excused"))][2:] == [
        "25",
        "",
        "0",
    ]
    assert term(WEIGHTS.replace("40%", "0"))[3]["final"] == "75"


def test_a_workbook_with_a_sheet_for_each_section_gives_the_same(term, course):
    expected, book = term(), openpyxl.Workbook()
    header, *rows = csv.reader(EXAM.splitlines())
    for part in (rows[:2], rows[2:]):
        sheet = book.create_sheet()
        for row in (header, *part):
            sheet.append([int(cell) if cell.isdigit() else cell for cell in row])
    (course.root / "exam.csv").unlink()
    book.save(course.root / "exam.xlsx")
    assert term(exam="") == expected
    sheet["D2"] = 0.9  # as 90% is stored
    book.save(course.root / "exam.xlsx")
    assert "0.9 may be a percentage" in term(exam="", status=1)
    (course.root / "exam.xlsx").write_bytes(EXAM.encode("gbk"))
    assert 'save it as "CSV UTF-8"' in term(exam="", status=1)


def test_nothing_handed_in_is_no_zero_while_a_file_is_nobodys(term, course):
    course.grade(course.batch("stray", {"who.ipynb": course.coded()}))
    assert {row["student"]: row["final"] for row in term()}["Al"] == ""
    course.adjust("201,spread,ignore who.ipynb")
    assert {row["student"]: row["final"] for row in term()}["Al"] == "15"


def test_a_fault_in_either_table_is_named(term):
    faults = {
        "has no row for spread": {"weights": WEIGHTS.replace("spread,40%\n", "")},
        "'sprad' is no graded assignment": {"weights": WEIGHTS.replace("spread", "sprad")},
        "row 2: '-4' is not a number": {"weights": WEIGHTS.replace("40%", "-4")},
        "under `out of`": {"weights": WEIGHTS.replace(",80,", ",,")},
        "spread is there twice": {"weights": WEIGHTS + "spread,1\n"},
        "needs the header": {"weights": "spread,40\n"},
        "needs one column 'Exam'": {"exam": EXAM.replace("exam", "test")},
        "row 2: '81' is not a number from 0 to 80": {"exam": EXAM.replace(",80", ",81")},
        "'absent' is not a number": {"exam": EXAM.replace(",80", ",absent")},
        "row 2: 101 is not the ID of Bo": {"exam": EXAM.replace("Ana", "Bo")},
        "'109' is no student's ID": {"exam": EXAM.replace("101", "109")},
    }
    for cause, tables in faults.items():
        assert cause in term(**tables, status=1)
