import pytest

from quizapp.families import all_families, find_family
from quizapp.tasks.drawing import draw_task
from tests.support.accessibility import assert_accessible, assert_fits_the_screen
from tests.support.answering import fill_in, give_practice, sign_in_browser
from tests.support.browsers import PHONE
from tests.support.visitors import Visitor, add_person

TASK = find_family("conv2d").task(
    {"op": "conv2d", "input": [[[1, 2, 3], [4, 5, 6], [7, 8, 9]]], "kernel": [[[[1, 0], [0, -2]]]]}
)


@pytest.fixture
def open_task(app, db, site, new_page):
    person, pages = add_person(db), []

    def open_it(task, **options):
        if not pages:
            pages.append(new_page(viewport=PHONE, **options))
            sign_in_browser(pages[0], site, Visitor(app, person))
        pages[0].goto(site + give_practice(db, person, task)[1])
        return pages[0]

    return open_it


def press(page, selector):
    with page.expect_navigation():
        page.locator(selector).dispatch_event("click")


def typed(page):
    return page.locator(".box input").evaluate_all("boxes => boxes.map(box => box.value)")


def paste(page, text):
    page.locator(".box input").first.evaluate(
        """(box, text) => {
            box.form.reset();
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            box.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
        }""",
        text,
    )


def test_every_family_can_be_answered_on_a_phone_in_polish(open_task):
    for number, family in enumerate(all_families()):
        task = draw_task(family, number % 3 + 1, "browser")
        page = open_task(task, locale="pl")
        fill_in(page, task, task.key, "pl")
        assert_fits_the_screen(page)
        press(page, "#answer button.primary")
        assert page.locator("#feedback .good").count() == 1, family.id


def test_keys_pastes_languages_and_the_sweep(open_task):
    page = open_task(TASK)
    for text in ("-9\t0,5\r\n3\t4\r\n", "array([[-9, 0,5],\n [3, 4]])", "-9 0,5; 3 4"):
        paste(page, text)
        assert typed(page) == ["-9", "0,5", "3", "4"]
    page.locator(".box input").first.press("ArrowDown")
    page.keyboard.type("7")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("8")
    page.get_by_role("button", name="Menu").click()
    with page.expect_navigation():
        page.get_by_role("link", name="Deutsch").click()
    assert typed(page) == ["-9", "0,5", "7", "8"]

    press(page, "#answer button.primary")
    page.wait_for_function("() => document.activeElement.id == 'feedback'")
    assert_accessible(page)
    for _ in TASK.steps:
        press(page, "button[name=hint]")
    covered, working = page.locator(".inputs .marked"), page.locator(".stops li:visible")
    assert covered.all_inner_texts() == ["2", "3", "5", "6"]
    page.locator(".output [aria-pressed=true]").press("ArrowDown")
    assert covered.all_inner_texts() == ["5", "6", "8", "9"]
    assert covered.last.get_attribute("data-weight") == "−2"
    assert working.inner_text().endswith("5·1 + 6·0 + 8·0 + 9·(−2) = −13")
    assert_accessible(page)
    page.emulate_media(media="print")
    assert working.count() == 4


def test_enter_goes_on_to_the_next_box_and_then_sends(open_task):
    page = open_task(TASK)
    page.locator(".box input").first.focus()
    page.keyboard.type("-9\n-10\n-12\n-13\n")
    page.locator("#feedback .good").wait_for()
    assert page.locator(".tries").count() == 0


def test_practice_works_without_scripts(open_task):
    page = open_task(TASK, java_script_enabled=False)
    page.locator(".box input").first.fill("-9 -10; -12 -13")
    page.keyboard.press("Enter")
    page.locator("#feedback .good").wait_for()
    page.locator("summary").click()
    assert page.locator(".stops li:visible").count() == 4
