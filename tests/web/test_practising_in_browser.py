import pytest

from quizapp.classroom.tasks import task_of
from quizapp.text import translator
from tests.support.accessibility import assert_accessible, assert_fits_the_screen
from tests.support.answering import fill_in, find_task
from tests.support.browsers import PHONE
from tests.support.students import always_right, believing

FAMILIES = ["patch", "conv1d", "pooling", "output-shape", "parameters"]


def answer(db, page, student):
    page.wait_for_selector("#answer")
    task = task_of(find_task(db, page.url.rpartition("/")[2].partition("#")[0]))
    fill_in(page, task, student(task), "pl")
    with page.expect_navigation():
        page.click("#answer button.primary")
    assert_fits_the_screen(page)
    return task


@pytest.mark.slow
def test_practice_in_polish_on_a_phone_survives_a_restart(db, new_page, start_server):
    page, server = new_page(viewport=PHONE, locale="pl-PL", has_touch=True), start_server()
    for family in FAMILIES:
        page.goto(server.url)
        page.locator(f"li:has(#skill-{family})").get_by_role("button", name="Poziom 1").tap()
        task = answer(db, page, believing("no-bias") if family == "parameters" else always_right)
    slip = next(wrong for wrong in task.wrong_keys if wrong.mistake.id == "no-bias")
    title = translator("pl")(slip.mistake.title)
    assert title != slip.mistake.title.template
    assert title in page.inner_text("#feedback")

    server.restart()
    page.get_by_role("link", name="Postępy").tap()
    assert title in page.inner_text("#mistakes")
    past = page.locator("#past-tasks li").all_inner_texts()
    assert ["Rozwiązane" in row for row in past] == [False, True, True, True, True]
    assert page.locator("#checklist progress[value='0.125']").count() == 4
    assert_accessible(page)

    page.get_by_role("button", name="Kontynuuj").tap()
    assert title in page.inner_text(".crumbs")


def test_the_front_page_and_a_self_test_are_accessible(db, new_page, site):
    page = new_page(viewport=PHONE, locale="pl-PL")
    page.goto(site)
    assert_accessible(page)

    page.get_by_role("button", name="Sprawdź się").click()
    answer(db, page, always_right)
    page.click(".crumbs a")
    page.get_by_role("button", name="Zakończ i zobacz wyniki").click()
    assert "1 z 10" in page.inner_text("p.lead:has-text('Rozwiązane zadania')")
    assert_accessible(page)
