"""The page in a real browser."""

from pathlib import Path

import pytest

import analysis

OVERLAPS = (Path(__file__).parent / "overlaps.js").read_text()
PHONE, PROJECTOR = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}


@pytest.fixture
def show(browser, tmp_path):
    """Open a report from a file, and afterwards check that it fetched nothing and raised nothing."""
    page, unwanted = browser.new_page(viewport=PROJECTOR), []
    path = tmp_path / "débrief 1.html"
    page.on("request", lambda request: request.url == path.as_uri() or unwanted.append(request.url))
    page.on("pageerror", lambda error: unwanted.append(error))
    page.on("dialog", lambda dialog: (unwanted.append(dialog.message), dialog.dismiss()))

    def opened(report):
        report.save(path)
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert not unwanted


def check_layout(page):
    for size in (PROJECTOR, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate(OVERLAPS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize(
    ("game", "own"),
    [
        ("battle_of_the_sexes", "endings"),
        ("minimum_effort", "efficiency"),
        ("lemons_human_seller", "markups"),
        ("shapley", "joint-play"),
        ("triangle", "travel-time"),
        ("hotelling_town", "guarantee"),
        ("second_price", "rationalizable-sets"),
    ],
)
def test_figures_are_labelled_and_nothing_overlaps(show, describe, class_of, game, own):
    report = describe(class_of(game, matches=13))
    assert {own, "play-by-cohort", "earnings-by-round", "regret", "coarse-correlated"} <= set(report.figures)
    for name, figure in report.figures.items():
        (ax,) = figure.axes
        assert ax.get_xlabel() and (ax.get_ylabel() or name == "trade"), name
    check_layout(show(report))


def test_names_stay_text_and_nobody_is_named(show, awkward):
    report = analysis.report(awkward, models=["ewa", "reinforcement", "multiplicative_weights", "uniform"])
    page = show(report)
    check_layout(page)
    assert page.inner_text("h1") == awkward.plays[0].game.title
    labels = page.locator("[data-name=play-by-round] text").all_text_contents()
    assert {"<img src=x>", r"$\frac{a$ 50%"} <= set(labels)
    assert page.locator("img, main script, figure b").count() == 0
    assert not any(name in report.html for name in ("Maria", "Smith", "Room-Q7"))


def test_presenting_steps_through_one_figure_a_screen(show, describe, class_of):
    page = show(describe(class_of("stag_hunt")))
    page.get_by_role("button", name="Present").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("PageDown")
    page.wait_for_function(
        """() => {
            const box = document.querySelector("[data-name=play-by-cohort] svg").getBoundingClientRect();
            return box.top >= 0 && box.bottom <= innerHeight && box.height > 0.8 * innerHeight;
        }"""
    )
    page.keyboard.press("Escape")
    page.get_by_role("navigation").wait_for()
