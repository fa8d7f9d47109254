from dataclasses import replace

from quizapp.classroom.links import first_teacher_path
from tests.support.accessibility import assert_accessible
from tests.support.accounts import PASSWORD


def test_from_the_first_link_to_a_students_slip(app, db, site, new_page):
    app.settings = replace(app.settings, public_url=site)
    path = first_teacher_path(db)
    db.commit()
    page = new_page(timezone_id="Europe/Warsaw")
    page.goto(site + path)
    page.get_by_label("Your full name").fill("Tess Teacher")
    page.get_by_label("New password").fill(PASSWORD)
    for step in ("Create my account", "Go on", "New course"):
        page.get_by_text(step).click()
    assert page.get_by_label("Time zone").input_value() == "Europe/Warsaw"
    page.get_by_label("Name of the course").fill("Deep Learning")
    for step in ("Create the course", "Import a class list"):
        page.get_by_text(step, exact=True).click()
    page.get_by_label("Or paste the list").fill("Imię\tNazwisko\nŁucja\tŻak")
    page.get_by_text("Show the preview").click()
    assert_accessible(page)
    for step in ("Import 1 student", "Print 1 sign-in slip"):
        page.get_by_text(step).click()

    page.goto(page.locator(".slip .qr").text_content())
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_text("Set the password").click()
    assert page.inner_text("#login") == "lucja.zak"
