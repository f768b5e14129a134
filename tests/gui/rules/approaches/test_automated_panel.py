import pytest

from gui.driving import cells
from samewise.approaches.automated.settings import Automated
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.rules.approaches.automated_panel import AutomatedPanel
from samewise.gui.why.evidence import EvidenceChart
from samewise.store.store import Store


@pytest.fixture
def panel(app, qtbot):
    app.drop(SAMPLE)
    panel = AutomatedPanel(app.session)
    qtbot.addWidget(panel)
    panel.show()
    app.wait_until_idle()
    return panel


def test_it_learns_and_says_what(app, panel, qtbot):
    assert panel.settings() == Automated("person")
    assert "Nothing is learned yet" in app.text(panel)
    with qtbot.waitSignal(panel.edited):
        app.click("Learn now", panel)
    assert f"The learned threshold is {panel.settings().model.threshold:g}" in app.text(panel)
    assert {"Surname", "Address", "Email"} <= {row[0] for row in cells(panel.table)}
    app.click("Organisations", panel)
    assert panel.settings() == Automated("business")


def test_it_shows_what_a_run_learned_and_can_drop_the_users_threshold(app, panel):
    panel.set_settings(Automated("person", threshold=97))
    app.session.choose(panel.settings())
    app.menu("Find Duplicates")
    assert "pairs of duplicates" in app.text(panel)
    assert "Master threshold: 97" in app.text(panel)
    app.click("Use the learned threshold", panel)
    assert panel.settings() == Automated("person")


def test_it_learns_from_a_stores_decisions(app, panel, tmp_path):
    app.session.choose(panel.settings())
    app.menu("Find Duplicates")
    app.click("Learn from my decisions", panel)
    assert "There are no decisions yet" in app.text(panel)
    matched = app.session.matched
    with Store.save(tmp_path / "people.samewise", matched) as store:
        links = matched.clusters.links.matches()
        for place in links.score.argsort()[:3]:
            store.decisions.add(links.left[place] + 1, links.right[place] + 1, False)
        app.session.set_store(store)
        app.session.set_matched(store.snapshot())
        app.click("Learn from my decisions", panel)
    assert "Your decisions have been taken into account" in app.text(panel)
    assert panel.settings().model != matched.settings.model


def test_the_chart_has_weights_for_and_against(app, panel, qtbot):
    app.session.choose(panel.settings())
    app.menu("Find Duplicates")
    matched = app.session.matched
    links = matched.clusters.links.matches()
    chart = EvidenceChart()
    qtbot.addWidget(chart)
    chart.show_pair(
        app.session.preparation.ready, matched.settings, int(links.left[0]), int(links.right[0])
    )
    assert chart.verdict.text().startswith(f"Score {links.score[0]:.4g}: at or above")
    assert chart.bars.lines[0].length < 0 < sum(line.length for line in chart.bars.lines)
