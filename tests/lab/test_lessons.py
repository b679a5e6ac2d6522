import re
from pathlib import Path

import pytest

from algui.errors import InputError
from algui.lab.generalization import generalization
from algui.lab.lessons import numbers, player, script
from algui.lab.lessons.player import slides
from algui.lab.lessons.script import built_in_lessons, read_lesson
from algui.session.outcome import Status
from tests import brute

LESSONS = {lesson.path.stem.partition("-")[2]: lesson for lesson in built_in_lessons()}
PAPERS_NAMES = r"(Claim|Figure|Lemma|Theorem) \d|q\(3, i\)"
START = 'title = "T"\n[[step]]\npool = "example:circle,m=4"\nsay = "Hello"\n'


@pytest.fixture
def play(tmp_path):
    def play(source):
        path = tmp_path / "mine.toml"
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return slides(read_lesson(path))

    return play


def asked(slide):
    return len(slide.state.answers)


def test_there_are_eleven_lessons_each_with_a_question():
    assert len(LESSONS) == 11
    assert all(any(step.voice == "ask" for step in x.steps) for x in LESSONS.values())


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_plays_to_its_end_and_types_no_number(name):
    lesson = LESSONS[name]
    played = slides(lesson)
    assert len(played) == len(lesson.steps)
    for step, slide in zip(lesson.steps, played, strict=True):
        assert not re.search(r"\b\d", re.sub(PAPERS_NAMES, "", step.text))
        assert not re.search(r"[{}]|between \d", slide.text + slide.formula)
        assert slide.state.outcome.status is not Status.CONFLICT


# The numbers take care of themselves. These hold the words around them to the truth.


def test_binary_search_halves():
    played = slides(LESSONS["binary-search"])
    assert [slide.state.space.size for slide in played[2:6]] == [16, 8, 4, 1]
    assert not played[3].state.answers[0].positive
    assert "1,023 points the tree is just 10 deep" in played[-1].text


def test_the_counts_are_those_of_a_brute_force():
    played = slides(LESSONS["counting-labelings"])
    for slide, count in zip((played[0], played[1], played[3]), (8, 14, 20 * 19 + 2), strict=True):
        assert len(brute.labelings(slide.state.pool.points)) == count
        assert f" {count}" in slide.text
    assert played[2].state.outcome.labels.tolist() == [1, 0, 1, 1]
    assert f"to {40 * 39 + 2:,}." in played[4].text


def test_the_greedy_query_is_the_one_most_even_split():
    played = slides(LESSONS["why-this-query"])
    left = brute.fitting(brute.labelings(played[2].state.pool.points), [(0, False), (7, True)])
    yes = [sum(labeling[point] for labeling in left) for point in range(10)]
    smaller = [min(count, len(left) - count) for count in yes]
    best = smaller.index(max(smaller))
    assert smaller.count(max(smaller)) == 1
    assert f"point {best}: {len(left) - yes[best]} of the labelings call it neg" in played[2].text
    assert len(left) - yes[3] < max(smaller)
    assert f"leave only {len(left) - yes[3]} " in played[3].text


def test_the_circle_needs_every_answer_but_few_on_average():
    played = slides(LESSONS["circle"])
    assert "each of the 8 open" in played[2].text
    assert asked(played[4]) < asked(played[3]) == 16
    assert f"Only {2032 / 242:.2f}," in played[6].text


def test_greedy_is_fooled_by_the_trap_and_hardly_by_the_circle():
    played = slides(LESSONS["greedy-fooled"])
    assert [asked(slide) for slide in played[1:4]] == [6, 0, 2]
    assert played[3].state.outcome.status is Status.IDENTIFIED
    assert f"It is {622 / 620:.3f}," in played[-1].text


def test_a_prior_moves_the_cost_and_not_the_result():
    played = slides(LESSONS["prior"])
    assert asked(played[2]) < asked(played[0])
    assert asked(played[4]) > asked(played[3])
    table = played[2].state.root.table()
    assert played[2].state.space.mass == pytest.approx(table.weights.max() / table.weights.sum())
    assert all(played[n].target.wrong(played[n].state) == 0 for n in (0, 2, 3, 4))


def test_the_priors_are_compared_on_the_same_targets():
    text = slides(LESSONS["prior"])[-1].text
    assert re.findall(r"\d\.\d\d", text) == ["7.48", "7.77"]


def test_claim_4_is_shown_with_the_names_of_its_queries():
    played = slides(LESSONS["greedy-fooled"])
    assert "starts with q(row 1)." in played[6].text
    assert played[7].text.startswith("q(column 1) splits no better")
    assert "needs 4.50 answers on average. The optimal tree needs 4.25." in played[8].text


def test_few_answers_generalize_as_well_as_all():
    played = slides(LESSONS["generalization"])
    found = generalization(played[0].state.pool)
    assert found.active[-1] == found.passive[-1] < found.passive_at_equal_cost / 2
    assert found.answers < found.labels[-1] / 10
    assert played[1].target.wrong(played[1].state) == 0


def test_the_cells_of_the_dual_view_are_the_labelings():
    played = slides(LESSONS["dual-view"])
    assert f"{len(brute.labelings(played[0].state.pool.points))} cells" in played[3].text
    assert played[-1].highlighted == played[-1].state.outcome.essential_rows != ()


def test_the_proof_meets_both_of_its_cases():
    texts = [slide.text for slide in slides(LESSONS["theorem-3"])]
    numbers = [[float(n) for n in re.findall(r"0\.\d+", text)] for text in texts]
    assert numbers[3][0] == 0.5 > numbers[3][1]
    assert numbers[4][0] < 0.5 < numbers[6][0]
    assert numbers[7] == [0.125, 0.0625]


def test_the_smooth_class_follows_the_moons_and_is_certified():
    played = slides(LESSONS["no-line-fits"])
    line, tolerant, smooth = (len(slide.highlighted) for slide in played[1:4])
    assert min(line, tolerant) > 12 > 2 * smooth
    last = played[-1]
    assert last.state.outcome.certificate.checked
    assert last.target.wrong(last.state) <= last.state.outcome.certificate.most_wrong


def test_a_slip_ends_in_wrong_labels_and_the_check_mends_them():
    played = slides(LESSONS["wrong-answer"])
    truth, slip = played[0].target, played[1].state.answers[-1]
    assert slip.positive != truth.labels[slip.row]
    assert played[2].state.outcome.status is Status.IDENTIFIED
    assert truth.wrong(played[2].state) > 1
    *others, last = sorted(played[4].state.outcome.essential_rows)
    assert f"points {', '.join(map(str, others))} and {last}." in played[4].text
    assert played[5].state.outcome.labels[slip.row] == truth.labels[slip.row]
    assert played[-1].state.outcome.labels.tolist() == truth.labels.tolist()


def test_a_file_saved_on_windows_reads_like_a_clean_one(play):
    source = START + '[[step]]\nsay = """\nÉté: {points}\npoints.\n\n{{次}}\n"""\n'
    saved = b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode()
    assert play(saved)[1].text == play(source)[1].text == "Été: 4 points.\n{次}"


def test_a_pool_may_lie_beside_the_lesson_and_an_adversary_may_answer(play, tmp_path):
    (tmp_path / "birds.csv").write_text("a,b,c\n0,0,9\n1,0,9\n0,1,9\n")
    keys = 'pool = "birds.csv"\ncolumns = ["a", "b"]\ntarget = "adversary"\nplay = "end"\n'
    (slide,) = play(f'title = "T"\n[[step]]\n{keys}say = "{{asked}}, {{labelings}}"')
    assert slide.text == "3, 8"


def test_points_on_a_line_may_be_plain_numbers(play):
    (slide,) = play('title = "T"\n[[step]]\npool = [1, 2, 5]\nsay = "{labelings}"')
    assert slide.text == "6"


def test_an_unproven_optimum_is_told_as_a_range(play, monkeypatch):
    monkeypatch.setattr(numbers, "SEARCH_SECONDS", 0)
    (slide,) = play(START.replace("m=4", "m=16").replace("Hello", "{optimal}"))
    low, high = map(float, re.fullmatch(r"between (\S+) and (\S+)", slide.text).groups())
    assert low < 2008 / 242 < high


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('sya = "x"', "no key 'sya'. Did you mean say?"),
        ("play = 1", "exactly one of say, ask and reveal"),
        ('say = "x"\nask = "y"', "exactly one of"),
        ('ask = "x"', "must be its reveal"),
        ('reveal = "x"', "just after an ask"),
        ("say = 3", "say must be some text"),
        ('say = "x"\nplay = true', "play must be a number of queries"),
        ('say = "x"\nplay = 1', "play needs a target"),
        ('say = "x"\nshow = ["tree"]', "show must be one of"),
        ('say = "x"\nanswers = [3]', "signed rows"),
        ('say = "x"\nanswers = ["+4"]', "no row 4"),
        ('say = "x"\ntarget = [4]', "no row 4"),
        ('say = "x"\nselect = 4', "no row 4"),
        ('say = "x"\nhighlight = [4]', "no row 4"),
        ('say = "x"\nhighlight = "wrong"', "needs a target"),
        ('say = "x"\ntarget = "labels"', "knows its true labels"),
        ('say = "x"\nformula = "{lft}"', "no number 'lft'"),
        ('say = "x"\nline = [[0, 0], [0, 0]]', "two different points"),
        ('say = "x"\nline = [[0, 0], [0, inf]]', "line must be two points"),
        (f'say = "x"\nline = [[0, 0], [0, {10**400}]]', "line must be two points"),
        ('say = "x"\nline = [[0, 0], [0, 1]]\ntarget = []', "not both"),
        ('say = "x"\ntarget = []\nrecheck = true', "needs a finished run"),
        ('say = "x"\ntarget = []\nbudget = 0\nslip = true', "no slip"),
        ('say = "x"\nprior = "flat"', "no prior 'flat'"),
        ('say = "x"\nhypotheses = "thresholds"', "one axis"),
        ('say = "x"\npool = "example:cirle"', "Did you mean circle?"),
        ('say = "x"\npool = "absent.csv"', "absent.csv"),
        ('say = "x"\npool = [[1, 2], [3]]', "differ in length"),
        ('say = "x"\npool = "example:line,m=10001"', "Too many rows for a lesson"),
        ('say = "x"\ncolumns = ["a"]', "read from a file"),
        ('say = "{lft}"', "no number 'lft'. Did you mean left?"),
        ('say = "{wrong}"', "{wrong} has no value"),
        ('say = "{essential_rows}"', "needs a finished run"),
        ('say = "{bits:.1f}"', "takes no format"),
        ('say = "x"\npool = "a\\u0000"', "pool must be a name"),
        ('say = "{last}"', "no answer yet"),
        ('say = "{one.left}"', "no earlier step named 'one'"),
        ('say = "a { b"', "stands alone"),
        ('say = "{ties}"\nanswers = ["+0", "-1", "+2", "-3"]', "conflict"),
        # What Python's own formatting would follow or evaluate is only an unknown name.
        ('name = "a"\nsay = "{a.__class__}"', "no number '__class__'"),
        ('say = "{1 + 1}"', "no number '1 + 1'"),
    ],
)
def test_a_faulty_step_is_named_with_its_line(play, step, cause):
    with pytest.raises(InputError) as raised:
        play(f"{START}\n[[step]]\n{step}\n")
    assert str(raised.value).startswith("mine.toml, step 2 (line 6): ")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "needs a title"),
        ('title = "T"', "at least one"),
        ('title = "T"\n[step]\nsay = "x"', "written as [[step]]"),
        ('title = "T"\n[[step]]\nsay = "x"', "step 1 (line 2): The first step needs a pool"),
        (START + "ask = “Why?”\n", "column 7). Put text in straight quotes"),
        (START + "play = end\n", "line 5, column 8"),
        (START + 'name = "a"\n[[step]]\nname = "a"\nsay = "x"', "named 'a' too"),
        (START.encode() + b"# \xe9t\xe9", "Line 5 is not UTF-8"),
        pytest.param(START + '[[step]]\nsay = "x"\n' * script.MAX_STEPS, "many steps", id="steps"),
        pytest.param(START + "#" * script.MAX_BYTES, "at most 1,000,000 bytes", id="bytes"),
    ],
)
def test_a_faulty_file_is_named(play, source, cause):
    with pytest.raises(InputError, match=rf"^mine\.toml.*{re.escape(cause)}"):
        play(source)


def test_a_run_past_the_limit_is_refused(play, monkeypatch):
    monkeypatch.setattr(player, "MAX_ANSWERS", 3)
    with pytest.raises(InputError, match="Too many answers"):
        play(START + 'target = []\nplay = "end"')


def test_the_manual_lists_every_number_and_its_lesson_plays(play):
    page = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    assert all(f"`{name}`" in page for name in numbers.NUMBERS)
    assert all(f"| {lesson.title} |" in page for lesson in LESSONS.values())
    played = play(re.search(r"```toml.*?\n(.*?)```", page, re.DOTALL)[1])
    assert "9 points in 58 ways" in played[0].text
    assert played[1].state.outcome.labels.tolist() == [1, 1, 0, 1, 0, 0, 0, 0, 0]
