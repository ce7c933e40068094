"""Reading a roster, matching files to it, and filling its column."""

from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from coursekit.grading.intake import matching, platforms, sheets
from coursekit.grading.intake.platforms.base import moment
from coursekit.grading.intake.rosters import Register
from coursekit.grading.reports import upload
from coursekit.grading.store.log import Export, Log

NOW = datetime(2027, 3, 1)
CLASS = """\
Student ID,Name,Email
20230001,张三,
20230002,张三丰,
00123,José O'Neil,jo@example.org
20230004,Li Wei,
20230005,Li Wei,
20230006,Li Wei Ming,
1,Ana Lee,
12,Tom,
20230009.0,,
"""
CANVAS = "Student,ID,Section,{}\n    Points Possible,,,5,5\nAna,1041,A\n"


def register(*given):
    """Each is a roster's text, or an export. Each text comes from a file of another name."""
    log = Log(Path("nowhere"))
    for number, each in enumerate(given):
        log.entries.append(each if isinstance(each, Export) else export(each, f"r{number}"))
    return Register(log)


def export(text, title="class", section=""):
    return Export("lda", text, "utf-8", title, NOW, section)


def roster(text):
    return register(text).rosters[0]


def people(text):
    return [(person.id, person.name) for person in roster(text).people.values()]


def fits(found, path, since=0):
    keys, objection = matching.owners(found, path, "lda", since)
    return [] if objection else sorted(found.people[key].id for key in keys)


def sections(found):
    members = found.section_of.items()
    return {name: sorted(key for key, own in members if own == name) for name in found.sections}


@pytest.mark.parametrize(
    ("path", "ids"),
    [
        ("hw_1_20230001_张三.ipynb", ["20230001"]),
        ("ml_2023_20230002_x.ipynb", ["20230002"]),
        ("张三丰hw1.ipynb", ["20230002"]),
        ("lda-00123.ipynb", ["00123"]),
        ("ONEIL, jose/lda (1).ipynb", ["00123"]),
        ("jo.ipynb", ["00123"]),
        ("oneiljose_77_9001_lda_with_Tom.ipynb", ["00123"]),
        ("late/Tom.ipynb", ["12"]),
        ("1.ipynb", ["1"]),
        ("Li Wei Ming.ipynb", ["20230006"]),
        ("Li Wei 20230005.ipynb", ["20230005"]),
        ("Ana Lee_12_assignsubmission_file/lda.ipynb", ["1"]),
        ("Li Wei.ipynb", []),
        ("20230001_Tom.ipynb", []),
        ("hw_1_Zoe.ipynb", []),
        ("202300011.ipynb", []),
        ("20230009.ipynb", ["20230009.0"]),
        ("Tomas.ipynb", []),
        ("Ana.ipynb", []),
        ("Ana Lee Wong.ipynb", []),
        ("hw1/Mary_Ana_Lee.ipynb", []),
        ("Lee, Ana Maria.ipynb", []),
        ("15-5 - Mary Ana Lee - Mar 4, 2027 900 AM/Ana Lee.ipynb", []),
        ("zoe_78_9002_with_Tom.ipynb", []),
        ("Ana Lee LDA Homework final v2.ipynb", ["1"]),
        ("Ana Lee - my work.ipynb", ["1"]),
        ("张三第一次作业.ipynb", ["20230001"]),
        ("0012.ipynb", ["12"]),
        ("计科1班张三最终版.ipynb", ["20230001"]),
        ("计算机学院张三丰期中.ipynb", ["20230002"]),
        ("张三期中.ipynb", ["20230001"]),
        ("张三强作业.ipynb", []),
        ("王张三.ipynb", []),
        ("20239999_张三.ipynb", []),
        ("20230001_张三_20270301.ipynb", ["20230001"]),
        ("12-5 - Zoe - Mar 1, 2027 900 AM/a.ipynb", []),
    ],
)
def test_whom_a_file_fits(path, ids):
    assert fits(register(CLASS), path) == ids


def test_a_platforms_own_number_settles_it():
    canvas = register(CANVAS.format("lda (7)"))
    assert fits(canvas, "renamed_1041_90001_lda.ipynb") == ["1041"]
    assert fits(canvas, "ana_1042_90002_lda.ipynb") == []


def test_a_username_that_ends_in_another_is_not_taken_for_it():
    found = register("Last Name,First Name,Username,HW 1 [Total Pts: 5] |8\nLi,Wei,li,\n")
    paths = [f"HW 1_{user}_attempt_2027-03-03-10-00-00_a.ipynb" for user in ("li", "x_li")]
    assert [fits(found, path) for path in paths] == [["li"], []]


def test_a_name_is_looked_for_in_every_section():
    found = register("ID,Name\nA001,Li Wei\nA002,Ana\n")
    assert fits(found, "Li Wei.ipynb") == ["A001"] and fits(found, "B001 Li Wei.ipynb") == []
    found = register("ID,Name\nA001,Li Wei\nA002,Ana\n", "ID,Name\nB001,Li Wei\n")
    assert fits(found, "Li Wei.ipynb") == [] and fits(found, "B001 Li Wei.ipynb") == ["B001"]
    assert fits(found, "Ana.ipynb") == ["A002"]


def test_work_is_not_inherited_by_a_namesake_who_joins_later():
    found = register("ID,Name\n1,Li Wei\n2,Ana\n3,Bo\n", "ID,Name\n2,Ana\n3,Bo\n4,Li Wei\n")
    assert fits(found, "Li Wei.ipynb", since=0) == []
    assert fits(found, "Li Wei.ipynb", since=2) == ["4"]


def test_a_roster_replaces_the_section_whose_students_it_has():
    a, b = "ID,Name\n01,Ana\n02,Bo\n03,Cy\n", "ID,Name\n04,Di\n05,Eva\n"
    assert sections(register(a, b, a, b + "3,Cy\n")) == {"r0": ["1", "2"], "r1": ["3", "4", "5"]}
    assert sections(register(export(a), export(b))) == {"class": [*"123"], "class-2": [*"45"]}
    assert sections(register(export(a), export(b, section="class"))) == {"class": [*"45"]}


def test_an_id_does_not_pass_to_another_student_unasked():
    a, b = "ID,Name\n1,Ana Lee\n2,Bo\n", "ID,Name\n1,张三\n2,李四\n"
    with pytest.raises(ValueError, match="gives the ID of .* add --section r0"):
        register(a, b)
    with pytest.raises(ValueError, match="an ID of their own"):
        register(a, export(b, section="evening"))
    assert register(a, export(b, section="r0")).people["1"].name == "张三"
    assert register(a, a.replace("Lee", "Wong")).people["1"].name == "Ana Wong"


@pytest.mark.parametrize(
    "text",
    [
        "序号,学号,姓名,序号,学号,姓名\n1,2301,张三,3,2303,王五\n2,2302,李四,,,\n",
        "名单\n学号,姓名,成绩,,学号,姓名,成绩\n2301,张三,,,2303,王五,\n2302,李四\n",
        "姓名,学号,姓名,学号,姓名,学号\n张三,2301,李四,2302,王五,2303\n",
    ],
)
def test_a_roster_in_blocks_has_a_student_to_a_row(text):
    assert people(text) == [("2301", "张三"), ("2302", "李四"), ("2303", "王五")]


def test_a_total_is_no_student():
    assert people("学号,姓名,成绩\n07,Ana,5\n08,,\n合计,,5\n") == [("07", "Ana"), ("08", "08")]


def test_each_sheet_of_a_workbook_is_a_section(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Nothing but a note"])
    for title, row in (("1班", [202300000001, "张三"]), ("2班", ["007", "Ana"])):
        sheet = book.create_sheet(title)
        for each in (["名单"], [], ["学号", "姓名"], row):
            sheet.append(each)
    book.save(tmp_path / "class.xlsx")
    found = register(*sheets.exports(tmp_path / "class.xlsx", "utf-8", "lda", "", NOW))
    assert list(found.sections) == ["1班", "2班"]
    assert [person.id for person in found.people.values()] == ["202300000001", "007"]


def test_a_workbook_of_the_older_kind_is_read():
    (found,) = sheets.exports(Path(__file__).with_name("class.xls"), "utf-8", "lda", "", NOW)
    assert people(found.text) == [("20230001", "张三"), ("007", "Ana")]


@pytest.mark.parametrize("maximum", ["13.00", "13"])
def test_a_moodle_worksheet_that_excel_saved(maximum):
    header = "标识,全名,电子邮件,状态,成绩,最高成绩,成绩可更改,最后修改(作业),最后修改(成绩),评语"
    row = f"参与者501,张三,z@example.org,已提交,,{maximum},是,2027年03月1日 星期一 23:59,-,"
    layout = roster(f"{header}\n{row}\n").sheet.layout
    assert [(column.title, column.points) for column in layout.columns] == [("成绩", 13)]
    assert moment(layout.people[0].submitted) == datetime(2027, 3, 1, 23, 59)
    assert 8 in layout.identity and 9 not in layout.identity


def test_a_plain_table_with_a_constant_column_is_no_worksheet():
    text = "ID,Name,Class,Major,Year,Term,Note,Mark\nS1,Ana,A,CS,2023,1,,\nS2,Bo,A,CS,2023,1,,\n"
    assert people(text) == [("S1", "Ana"), ("S2", "Bo")]


@pytest.mark.parametrize("text", ["1/3/2027 23:59", "1.3.27 23:59", "1 March 2027", "-", ""])
def test_a_time_that_is_unsure_is_not_read(text):
    assert moment(text) is None


@pytest.mark.parametrize(
    "header", ["Student #,Name", "Roll No.,Name (English)", "NetID,Student", "学号/工号,学生姓名"]
)
def test_a_registrars_headers(header):
    assert people(f"{header}\n07,Ana\n") == [("07", "Ana")]


def test_a_plain_tables_other_columns_are_not_overwritten():
    assert upload.column(roster("ID,Name,lda comments\n1,Ana,Good\n"), "lda", "").index == 3


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffID,Name,lda\r\n"007","Lee, Ana",{}\r\n',
        'Class list\n\nName;学号;lda;Notes\n Lee, Ana ;007;{};"two\nlines; ""and"" more"\n;;;\n',
        "Last name\tFirst name\tStudent no.\tlda\rLee\tAna\t007\t{}",
        'id, name, lda\n007, "Lee, Ana",{}\n',
        '"ID","Name","lda"\n"007","Ana Lee","{}"\n',
    ],
)
def test_a_table_is_read_as_it_was_saved(text):
    assert fits(register(text.format("")), "Ana Lee.ipynb") == ["007"]
    column = upload.column(roster(text.format("")), "lda", "")
    assert roster(text.format(6)).sheet.rows.popitem()[1][column.index] == "6"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "columns ID and Name"),
        (b"007,Ana\n008,Bo\n", "columns ID and Name"),
        (b"ID,Name\n", "no students"),
        (b"ID,Name,ID,Mark\n1,Ana,2,3\n", "several columns"),
        (b"PK\x03\x04 cut short", ""),
        (b"ID,Name\n7,Ana\n7,Bo\n", "rows 2 and 3 have the same ID"),
        (b"ID,Name\n7,Lee, Ana\n", "row 2 has more cells"),
        (b'ID,Name\n7,"Ana\n8,Bo\n', "row 2 opens a quotation"),
        (b"ID,Name\n2.0231E+11,Ana\n", "rounded the ID"),
        (b"Username,lda Points Grade,End-of-Line Indicator\n#ana,,#\n", "no names"),
        (b"student,id,sis login id,section,lda (7)\nAna,1,a,A,\n", "header or rows changed"),
        ("学号,姓名\n1,张三\n".encode("gbk"), "--roster-encoding"),
    ],
)
def test_a_faulty_roster_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "class.csv").write_bytes(content)
    with pytest.raises(ValueError, match=f"class.csv.*{cause}"):
        sheets.exports(tmp_path / "class.csv", "utf-8", "lda", "", NOW)


@pytest.mark.parametrize(
    ("titles", "flag", "found"),
    [
        ("HW 21 (5),HW 2: margins (6)", "", "HW 2: margins"),
        ("hw2 quiz (5),HW2 (6)", "", "HW2"),
        ("Essay (5),Essay (6),Final Score", "Essay (6)", "Essay"),
        ("hw2 (5),Week 3 (6)", "week 3", "Week 3"),
    ],
)
def test_the_column_is_found_by_name_or_by_flag(titles, flag, found):
    column = upload.column(roster(CANVAS.format(titles)), "hw2", flag)
    assert (column.index, column.title) == (4, found)


@pytest.mark.parametrize("titles", ["hw2 quiz (5),hw2 code (6)", "Essay (5),hw2 Final Score"])
def test_the_column_is_never_guessed(titles):
    with pytest.raises(ValueError, match=r"--column .*\(5\)"):
        upload.column(roster(CANVAS.format(titles)), "hw2", "")


@pytest.mark.parametrize(
    ("text", "hour", "minute"),
    [
        ("Sep 4, 2027 115 PM", 13, 15),
        ("Sept. 4, 2027 1205 AM", 0, 5),
        ("4 September 2027 2359", 23, 59),
    ],
)
def test_brightspaces_times(text, hour, minute):
    label = platforms.label(f"1-2 - Ana - {text}/lda.ipynb")
    assert label.date == datetime(2027, 9, 4, hour, minute)
